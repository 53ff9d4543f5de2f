import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { useZone } from "../address/navigation";
import { useStore } from "../address/store";
import { pixels } from "../format/numbers";
import { theme } from "../shell/theme";
import { inTurn } from "../ui/turns";
import { createPlot } from "./plot";
import { type Spot, indexAt, moveByKey, spotOf, xAt } from "./pointing";
import type { ChartSpec, Color, Tip } from "./spec";

const LEAST_DRAG_PIXELS = 6;

interface ChartProps {
  label: string;
  /** Memoize it: a new spec draws the chart anew. */
  spec: ChartSpec;
  /** What picking and dragging do, for the line under the chart. */
  hint?: string;
  onPick?: (index: number) => void;
  onBrush?: (from: number, to: number) => void;
}

function usePlot(spec: ChartSpec) {
  const canvas = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);
  const zone = useZone();
  const colors = useStore(theme);
  /** It stays in sight until the next is drawn. */
  const shown = useRef<uPlot | null>(null);
  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return;
    // Fonts and gaps follow the window's width, so a resized chart is made anew.
    const draw = () => {
      if (element.clientWidth === plot.current?.width || element.clientWidth === 0) return;
      shown.current?.destroy();
      shown.current = plot.current = createPlot(element, spec, zone);
    };
    // Asking for the width lays the page out, which is work enough for one turn.
    const turns = [() => element.clientWidth, draw].map(inTurn);
    const resizes = new ResizeObserver(() => plot.current && draw());
    resizes.observe(element);
    return () => {
      for (const cancel of turns) cancel();
      resizes.disconnect();
      plot.current = null;
    };
  }, [spec, zone, colors]);
  useLayoutEffect(() => () => shown.current?.destroy(), []);
  return { canvas, plot };
}

export function Chart({ label, spec, hint, onPick, onBrush }: ChartProps) {
  const { canvas, plot } = usePlot(spec);
  const [pointed, setPointed] = useState<{ spec: ChartSpec; index: number; spot: Spot } | null>(null);
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const current = pointed?.spec === spec ? pointed : null;
  const tip = current && spec.tip(current.index);
  const brushing = drag !== null && Math.abs(drag.to - drag.from) >= LEAST_DRAG_PIXELS;

  const pointAt = (index: number | null) => {
    setPointed(
      index === null || !plot.current ? null : { spec, index, spot: spotOf(plot.current, spec, index) },
    );
  };
  const spotUnder = (event: PointerEvent): Spot => {
    const box = canvas.current?.getBoundingClientRect();
    return { left: event.clientX - (box?.left ?? 0), top: event.clientY - (box?.top ?? 0) };
  };
  const pick = (index: number | null) => {
    if (index !== null && spec.tip(index)) onPick?.(index);
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    canvas.current?.setPointerCapture(event.pointerId);
    setDrag({ from: spotUnder(event).left, to: spotUnder(event).left });
  };
  const onPointerMove = (event: PointerEvent) => {
    if (drag && onBrush) setDrag({ ...drag, to: spotUnder(event).left });
    if (plot.current) pointAt(indexAt(plot.current, spec, spotUnder(event)));
  };
  const onPointerUp = (event: PointerEvent) => {
    setDrag(null);
    if (!drag || !plot.current) return;
    const spot = spotUnder(event);
    if (Math.abs(spot.left - drag.from) < LEAST_DRAG_PIXELS) {
      pick(indexAt(plot.current, spec, spot));
      return;
    }
    const ends = [xAt(plot.current, drag.from), xAt(plot.current, spot.left)];
    onBrush?.(Math.min(...ends), Math.max(...ends));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") pick(current?.index ?? null);
    const count = spec.x.length;
    const index = moveByKey(event.key, current?.index ?? -1, count, Math.ceil(count / 10));
    if (index === null) return;
    event.preventDefault();
    pointAt(index);
  };
  const leave = () => {
    setPointed(null);
    setDrag(null);
  };

  return (
    <figure class="chart">
      <div
        class={`chart-frame ${onBrush ? "brushes" : ""} ${onPick && tip ? "picks" : ""}`}
        role="application"
        aria-roledescription="chart"
        aria-label={`${label}. Arrow keys move between points${onPick ? ", Enter picks one" : ""}.`}
        tabIndex={0}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerLeave={leave}
        onBlur={leave}
        onKeyDown={onKeyDown}
      >
        <div class="chart-canvas" ref={canvas} data-label={label} />
        {brushing && (
          <div
            class="chart-brush"
            style={{
              left: pixels(Math.min(drag.from, drag.to)),
              width: pixels(Math.abs(drag.to - drag.from)),
            }}
          />
        )}
        <div aria-live="polite">
          {tip && <Tooltip tip={tip} spot={current.spot} width={canvas.current?.clientWidth ?? 0} />}
        </div>
      </div>
      <figcaption>
        <Legend spec={spec} />
        {hint && <span class="hint">{hint}</span>}
      </figcaption>
    </figure>
  );
}

function Tooltip({ tip, spot, width }: { tip: Tip; spot: Spot; width: number }) {
  return (
    <>
      <div class="chart-point" style={{ left: pixels(spot.left), top: pixels(spot.top) }} />
      <div class={`chart-tip ${spot.left > width / 2 ? "before" : ""}`} style={{ left: pixels(spot.left) }}>
        <strong>{tip.title}</strong>
        {tip.lines.map((line) => (
          <div key={line}>{line}</div>
        ))}
      </div>
    </>
  );
}

function Legend({ spec }: { spec: ChartSpec }) {
  const keys: { label: string; color: Color }[] = [...spec.series];
  if (spec.bands?.ranges.length) keys.push({ label: spec.bands.label, color: "red" });
  if (spec.marks?.at.length) keys.push({ label: spec.marks.label, color: "red" });
  return (
    <>
      {keys.map(({ label, color }) => (
        <span key={label}>
          <span class="swatch" style={{ background: `var(--chart-${color})` }} />
          {label}
        </span>
      ))}
    </>
  );
}
