import type { EntrySize, Eviction, EvictionReason } from "binlogscope";
import { useEffect, useState } from "preact/hooks";
import { formatBytes, formatCount, plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { Card } from "../ui/card";
import { Share } from "../ui/figures";
import { IconButton } from "../ui/icon";
import { type Column, Table } from "../ui/table";
import { Txn } from "./naming";
import { type Run, type Workload, recorded, reorderQuery } from "./runs";

const PLAY_STEP_MILLIS = 800;

const REASONS: Record<EvictionReason, string> = {
  largest: "no entry holds more by itself",
  largestTransaction: "no transaction holds more, counting its subtransactions",
  large: "it was the first to pass a tenth of the limit",
  oldest: "no entry is large, and it is the oldest transaction",
  inMemory: "no entry is large, the oldest transaction is empty, and it has been in memory longest",
  goodEnough: "it is the first to hold the set share of the limit",
  nextInBatch: "it is the largest left in a batch of evictions",
  other: "the policy chose it",
};

function Entry({ workload, entry }: { workload: Workload; entry: EntrySize }) {
  return (
    <>
      <Txn workload={workload} txn={entry.txn} />
      {entry.sub > 0 && `, subtransaction ${formatCount(entry.sub)}`}
    </>
  );
}

function cause({ atCommit, reason, visited }: Eviction): string {
  return atCommit
    ? "it commits, and what is left in memory follows the part that was evicted"
    : `${REASONS[reason]}. Finding it took a look at ${plural(visited, "entry", "entries")}`;
}

function Moment({ run: { workload, request }, eviction }: { run: Run; eviction: Eviction }) {
  const { victim, largest, memory, evictedBytes } = eviction;
  const verb = request.streaming ? "streams" : "spills";
  const isVictim = (entry: EntrySize) => entry.txn === victim.txn && entry.sub === victim.sub;
  const columns: Column<EntrySize>[] = [
    {
      title: "Largest in the buffer",
      kind: "wide",
      cell: (entry) => (
        <>
          <Entry workload={workload} entry={entry} />{" "}
          {isVictim(entry) && <span class="tag critical">victim</span>}
        </>
      ),
    },
    { title: "By itself", kind: "number", cell: (entry) => formatBytes(entry.bytes) },
    { title: "With subtransactions", kind: "number", cell: (entry) => formatBytes(entry.totalBytes) },
    {
      title: "Share of memory",
      kind: "number",
      cell: (entry) => <Share part={entry.totalBytes} whole={memory} />,
    },
  ];
  return (
    <>
      <p>
        After {plural(eviction.changes, "change")} the buffer holds {formatBytes(memory)} in{" "}
        {plural(eviction.entries, "entry", "entries")}. It{" "}
        {evictedBytes > 0 ? `${verb} ${formatBytes(evictedBytes)} of` : "discards"}{" "}
        <strong>
          <Entry workload={workload} entry={victim} />
        </strong>
        , because {cause(eviction)}.
      </p>
      <Table
        label="The buffer's contents"
        columns={columns}
        rows={largest.some(isVictim) ? largest : [victim, ...largest]}
        isCurrent={isVictim}
      />
    </>
  );
}

interface EvictionsProps {
  run: Run;
  total: number;
  /** The eviction shown, from 0. */
  current: number;
  onMove: (eviction: number) => void;
}

export function EvictionsCard({ run, total, current, onMove }: EvictionsProps) {
  const asked = useQuery(reorderQuery, recorded(run, current));
  const [playing, setPlaying] = useState(false);
  const atEnd = current >= total - 1;
  useEffect(() => {
    if (atEnd) setPlaying(false);
    if (!playing || atEnd || asked.status !== "done") return;
    const timer = setTimeout(onMove, PLAY_STEP_MILLIS, current + 1);
    return () => clearTimeout(timer);
  }, [playing, current, asked.status]);
  const togglePlay = () => {
    if (atEnd) onMove(0);
    setPlaying(!playing);
  };

  return (
    <Card title="Evictions, one by one" source="modelled">
      <div class="player">
        <IconButton
          icon="previous"
          label="Previous eviction"
          disabled={current === 0}
          onClick={() => onMove(current - 1)}
        />
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          disabled={total < 2}
          onClick={togglePlay}
        />
        <IconButton icon="next" label="Next eviction" disabled={atEnd} onClick={() => onMove(current + 1)} />
        <input
          type="range"
          aria-label="Eviction"
          min={1}
          max={total}
          value={current + 1}
          onInput={(event) => onMove(event.currentTarget.valueAsNumber - 1)}
        />
        <span class="figure" role="status">
          {formatCount(current + 1)} of {formatCount(total)}
        </span>
      </div>
      <Answer to={asked} label="Running up to this eviction">
        {({ recording }) => {
          const eviction =
            recording?.evictions.find(({ number }) => number === current) ?? recording?.evictions.at(-1);
          return eviction && <Moment run={run} eviction={eviction} />;
        }}
      </Answer>
    </Card>
  );
}
