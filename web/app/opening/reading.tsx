import type { Progress } from "binlogscope";
import { useEffect, useState } from "preact/hooks";
import {
  MICROS_PER_SECOND,
  formatBytes,
  formatCount,
  formatDuration,
  formatShare,
  formatSpeed,
} from "../format/numbers";
import { SizeHistogram } from "../overview/sizes";
import { ThroughputChart } from "../overview/throughput";
import { Card } from "../ui/card";
import { Stat, Stats } from "../ui/figures";
import { cancelReading } from "./session";
import type { Reading } from "./state";

function timeLeft({ done, total }: Progress, micros: number): string {
  if (done === 0) return "unknown";
  const seconds = Math.ceil((micros * (total - done)) / done / MICROS_PER_SECOND);
  return formatDuration(seconds * MICROS_PER_SECOND);
}

/** The charts are drawn after the figures are painted, which keeps each task short. */
function LiveCharts({ preview }: { preview: Progress["preview"] }) {
  const [shown, setShown] = useState<Progress["preview"]>(null);
  useEffect(() => setShown(preview), [preview]);
  if (!shown || shown.sizes.count === 0) return null;
  return (
    <div class="columns">
      <Card title="Throughput so far" source="read">
        <ThroughputChart timeline={shown.timeline} measure="transactions" />
      </Card>
      <Card title="Transaction sizes so far" source="read">
        <SizeHistogram sizes={shown.sizes} />
      </Card>
    </div>
  );
}

export function ReadingView({ title, progress, charted, micros }: Reading) {
  const totals = progress?.preview?.totals;
  return (
    <main class="view stack reading">
      <section class="card stack">
        <header>
          <h1>Reading {title}</h1>
          <div class="card-actions">
            <button type="button" onClick={cancelReading}>
              Cancel
            </button>
          </div>
        </header>
        <progress aria-label="Read so far" value={progress?.done ?? 0} max={progress?.total ?? 1} />
        {progress && (
          <Stats>
            <Stat label="Read" note={`${formatBytes(progress.done)} of ${formatBytes(progress.total)}`}>
              {formatShare(progress.done, progress.total)}
            </Stat>
            <Stat label="Speed">{formatSpeed(progress.done, micros)}</Stat>
            <Stat label="Time left">{timeLeft(progress, micros)}</Stat>
            <Stat label="Transactions">{formatCount(totals?.transactions ?? 0)}</Stat>
            <Stat label="Row changes">{formatCount(totals?.rows ?? 0)}</Stat>
          </Stats>
        )}
      </section>
      <LiveCharts preview={charted} />
    </main>
  );
}
