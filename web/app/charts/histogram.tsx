import { useState } from "preact/hooks";
import { formatCount } from "../format/numbers";
import { moveByKey } from "./pointing";

export interface Bar {
  /** Written under the bar, where there is room. */
  tick: string;
  count: number;
  description: string;
  /** Written above the bar, such as "p99". */
  flags: string[];
}

interface HistogramProps {
  label: string;
  bars: Bar[];
  caption: string;
  onPick?: (index: number) => void;
}

const MOST_TICKS = 7;

/** Heights are on a log scale, so that one huge transaction shows beside a million small ones. */
export function Histogram({ label, bars, caption, onPick }: HistogramProps) {
  const [focused, setFocused] = useState(0);
  const [pointed, setPointed] = useState<number | null>(null);
  const tallest = Math.max(1, ...bars.map((bar) => bar.count));
  const tickEvery = Math.ceil(bars.length / MOST_TICKS);
  const height = (count: number) => (count === 0 ? 0 : (100 * Math.log(2 * count)) / Math.log(2 * tallest));
  return (
    <figure class="chart">
      <div
        class="histogram"
        role="group"
        aria-label={label}
        onPointerLeave={() => {
          setPointed(null);
        }}
        onKeyDown={(event) => {
          const index = moveByKey(event.key, focused, bars.length, tickEvery);
          if (index === null) return;
          event.preventDefault();
          event.currentTarget.querySelectorAll("button")[index]?.focus();
        }}
      >
        {bars.map((bar, index) => (
          <button
            key={index}
            type="button"
            class="bar"
            aria-label={bar.description}
            aria-disabled={bar.count === 0 || !onPick}
            tabIndex={index === Math.min(focused, bars.length - 1) ? 0 : -1}
            data-tick={index % tickEvery === 0 ? bar.tick : undefined}
            onClick={() => {
              if (bar.count > 0) onPick?.(index);
            }}
            onPointerEnter={() => {
              setPointed(index);
            }}
            onFocus={() => {
              setFocused(index);
              setPointed(index);
            }}
            onBlur={() => {
              setPointed(null);
            }}
          >
            <span
              class="bar-fill"
              style={{ height: `${String(height(bar.count))}%` }}
              data-flags={bar.flags.join("\n")}
            />
          </button>
        ))}
      </div>
      <figcaption>
        {bars[pointed ?? -1]?.description ?? `${caption} Tallest bar: ${formatCount(tallest)}.`}
      </figcaption>
    </figure>
  );
}
