import type { Summary } from "binlogscope";
import { useZone } from "../address/navigation";
import {
  formatBytes,
  formatCompact,
  formatCount,
  formatDuration,
  formatFactor,
  plural,
} from "../format/numbers";
import { formatTimeRange } from "../format/time";
import { Card } from "../ui/card";
import { Bytes, Stat, Stats } from "../ui/figures";

function operationsNote({ tables }: Summary): string {
  const parts = (["inserted", "updated", "deleted"] as const).flatMap((operation) => {
    const rows = tables.reduce((sum, table) => sum + table[operation], 0);
    return rows > 0 ? [`${formatCompact(rows)} ${operation}`] : [];
  });
  return parts.join(", ");
}

export function Totals({ summary }: { summary: Summary }) {
  const zone = useZone();
  const { startTime, endTime, compression } = summary;
  const timed = startTime !== null && endTime !== null;
  const compressed = compression.transactions > 0;
  return (
    <Card
      title="Totals"
      source="read"
      actions={summary.partial && <span class="tag critical">Partial: damaged ranges are left out</span>}
    >
      <Stats>
        <Stat label="Transactions" note={plural(summary.events, "event")}>
          {formatCount(summary.transactions)}
        </Stat>
        <Stat label="Row changes" note={operationsNote(summary)}>
          {formatCount(summary.matchingRows)}
        </Stat>
        <Stat label="Size" note={compressed && `${formatBytes(summary.uncompressedBytes)} inflated`}>
          <Bytes value={summary.bytes} />
        </Stat>
        <Stat
          label="Compression"
          note={compressed && `in ${plural(compression.transactions, "transaction")}`}
        >
          {compressed ? formatFactor(compression.uncompressedBytes / compression.bytes) : "None"}
        </Stat>
        <Stat label="Time span" note={timed && formatTimeRange(startTime, endTime, zone)}>
          {timed ? formatDuration(endTime - startTime) : "Unknown"}
        </Stat>
      </Stats>
      {summary.matchingRows < summary.rows && (
        <p class="hint">
          These are the row changes that pass the filter. Sizes, charts and lists are of their whole
          transactions.
        </p>
      )}
    </Card>
  );
}
