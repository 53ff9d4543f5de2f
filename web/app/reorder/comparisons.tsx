import type { EvictionPolicy, ReorderRun } from "binlogscope";
import { useMemo } from "preact/hooks";
import { Chart } from "../charts/chart";
import type { ChartSpec } from "../charts/spec";
import { formatBytes, formatCount, plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { entriesOf } from "../ui/fields";
import { Bytes } from "../ui/figures";
import { type Column, Table } from "../ui/table";
import { type Run, evictedBytes, reorderQuery, varied } from "./runs";
import { POLICY_NAMES } from "./settings";

const CURVE_POINTS = 12;

function curveSpec(curve: ReorderRun[], limit: number | undefined, streaming: boolean): ChartSpec {
  const verb = streaming ? "Streamed" : "Spilled";
  return {
    x: curve.map((point) => point.memory),
    xAxis: { unit: "bytes", log: true, title: "Memory limit" },
    yAxis: { unit: "bytes" },
    series: [{ label: `${verb} bytes`, color: "violet", shape: "line", values: curve.map(evictedBytes) }],
    rules: limit === undefined ? [] : [{ axis: "x", at: limit, label: "This limit", color: "red" }],
    tip: (index) => {
      const point = curve[index];
      if (!point) return null;
      const lines = [`${verb}: ${formatBytes(evictedBytes(point))}`, plural(point.evictions, "eviction")];
      return { title: `With ${formatBytes(point.memory)}`, lines };
    },
  };
}

function CurveChart({
  curve,
  run,
  onLimit,
}: {
  curve: ReorderRun[];
  run: Run;
  onLimit: (bytes: number) => void;
}) {
  const { memory, streaming = false } = run.request;
  const spec = useMemo(() => curveSpec(curve, memory, streaming), [curve, memory]);
  const onPick = (index: number) => curve[index] && onLimit(curve[index].memory);
  return (
    <Chart
      label="Evicted bytes by memory limit"
      spec={spec}
      hint="Click a point to use its limit."
      onPick={onPick}
    />
  );
}

export function Curve({ run, onLimit }: { run: Run; onLimit: (bytes: number) => void }) {
  // The curve is the same at any limit, so one answer serves them all.
  const asked = useQuery(reorderQuery, varied(run, { curve: CURVE_POINTS, memory: undefined }));
  return (
    <Answer to={asked} label={`Running ${String(CURVE_POINTS)} limits`}>
      {({ curve }) => <CurveChart curve={curve} run={run} onLimit={onLimit} />}
    </Answer>
  );
}

const POLICY_COLUMNS: Column<ReorderRun>[] = [
  { title: "Policy", kind: "wide", cell: (run) => POLICY_NAMES[run.policy] },
  { title: "Evicted", kind: "number", cell: (run) => <Bytes value={evictedBytes(run)} /> },
  { title: "Evictions", kind: "number", cell: (run) => formatCount(run.evictions) },
  { title: "Entries visited", kind: "number", cell: (run) => formatCount(run.entriesVisited) },
];

export function Policies({ run, current }: { run: Run; current: EvictionPolicy }) {
  const policies = entriesOf(POLICY_NAMES).map(([policy]) => policy);
  return (
    <Answer to={useQuery(reorderQuery, varied(run, { policies }))} label="Running every policy">
      {(report) => (
        <>
          <Table
            label="Policies"
            columns={POLICY_COLUMNS}
            rows={report.policies}
            isCurrent={({ policy }) => policy === current}
          />
          <p class="hint">
            Entries visited is the work of finding victims. Only scan and heap are PostgreSQL's; the others
            are proposals.
          </p>
        </>
      )}
    </Answer>
  );
}
