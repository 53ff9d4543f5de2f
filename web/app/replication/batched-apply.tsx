import type { ApplyWork, BatchSettings, BatchedResult, ReplicationRequest } from "binlogscope";
import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { useFilter } from "../filter/use-filter";
import { MIB, formatCount, formatDuration, plural } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { SizeField, bind } from "../ui/fields";
import { Stat, Stats } from "../ui/figures";
import { type Column, Table } from "../ui/table";
import { CostField, useCosts } from "./costs";
import { ModelCard } from "./model-card";

const SETTINGS = {
  batchBytes: amount(64 * MIB, BOUNDS.batched_apply.batchBytes),
  relayBytes: amount(250_000, BOUNDS.batched_apply.relayBytes),
};

const batchedQuery = new Query((log, request: ReplicationRequest<BatchSettings>, call) =>
  log.batchedApply(request, call),
);

const PARTS = [
  { name: "Round trips", color: "violet", micros: "networkMicros" },
  { name: "Statements and rows", color: "teal", micros: "executionMicros" },
  { name: "Commits", color: "amber", micros: "commitMicros" },
] as const;

interface Way extends ApplyWork {
  applier: string;
  batching: string;
}

function TimeBar({ work, longest }: { work: ApplyWork; longest: number }) {
  const label = PARTS.map((part) => `${part.name}: ${formatDuration(work[part.micros])}`).join(", ");
  return (
    <div class="time-bar" role="img" aria-label={label} title={label}>
      {PARTS.map(({ name, color, micros }) => (
        <span
          key={name}
          style={{
            width: `${String((100 * work[micros]) / (longest || 1))}%`,
            background: `var(--chart-${color})`,
          }}
        />
      ))}
    </div>
  );
}

function Ways({ result: { backlog, caughtUp } }: { result: BatchedResult }) {
  const ways: Way[] = [
    { applier: "Behind", batching: "Off", ...backlog.plain },
    { applier: "Behind", batching: "On", ...backlog.batched },
    { applier: "Caught up", batching: "Off", ...caughtUp.plain },
    { applier: "Caught up", batching: "On", ...caughtUp.batched },
  ];
  const longest = Math.max(...ways.map((way) => way.totalMicros));
  const columns: Column<Way>[] = [
    { title: "Applier", cell: (way) => way.applier },
    { title: "Batching", cell: (way) => way.batching },
    { title: "Statements", kind: "number", cell: (way) => formatCount(way.statements) },
    { title: "Round trips", kind: "number", cell: (way) => formatCount(way.roundTrips) },
    { title: "Commits", kind: "number", cell: (way) => formatCount(way.commits) },
    { title: "Time", kind: "number", cell: (way) => formatDuration(way.totalMicros) },
    { title: "Where the time goes", kind: "wide", cell: (way) => <TimeBar work={way} longest={longest} /> },
  ];
  return (
    <figure>
      <Table label="Work with and without batching" columns={columns} rows={ways} />
      <figcaption>
        {PARTS.map(({ name, color }) => (
          <span key={name}>
            <span class="swatch" style={{ background: `var(--chart-${color})` }} />
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

export function BatchedApply() {
  const [settings, update] = useSettings("replication", SETTINGS);
  const asked = useQuery(batchedQuery, { filter: useFilter(), settings: { ...settings, ...useCosts() } });
  const setting = bind(SETTINGS, settings, update);
  const fields = (
    <>
      <CostField cost="roundTripMicros" />
      <CostField cost="statementMicros" />
      <CostField cost="rowMicros" />
      <CostField cost="fsyncMicros" />
      <SizeField label="Batch size" {...setting("batchBytes")} />
      <SizeField label="Relay log size" {...setting("relayBytes")} />
    </>
  );
  return (
    <ModelCard title="Batched apply, as in Vitess's VPlayer" fields={fields} asked={asked}>
      {(result, { spanMicros }) => (
        <>
          <Stats>
            <Stat
              label="Catch-up without batching"
              note={plural(result.backlog.plain.roundTrips, "round trip")}
            >
              {formatDuration(result.backlog.plain.totalMicros)}
            </Stat>
            <Stat
              label="Catch-up with batching"
              note={plural(result.backlog.batched.roundTrips, "round trip")}
            >
              {formatDuration(result.backlog.batched.totalMicros)}
            </Stat>
            <Stat label="The log spans" note={plural(result.rows, "row")}>
              {formatDuration(spanMicros)}
            </Stat>
          </Stats>
          <Ways result={result} />
        </>
      )}
    </ModelCard>
  );
}
