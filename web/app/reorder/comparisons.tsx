import type { EvictionPolicy, ReorderReport, ReorderRun } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Chart } from "../charts/chart";
import type { ChartSpec, Rule } from "../charts/spec";
import { formatBytes, formatCount, plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { Bytes } from "../ui/figures";
import { type Column, Table } from "../ui/table";
import { type Run, evictedBytes, reorderQuery, varied } from "./runs";
import { POLICY_NAMES } from "./settings";

const CURVE_POINTS = 12;

function curveSpec(report: ReorderReport, limit: number): ChartSpec {
  const { curve, noSpillLimit } = report;
  const verb = report.streaming ? "Streamed" : "Spilled";
  const rules: Rule[] = [{ axis: "x", at: noSpillLimit, label: "None from here", color: "green" }];
  if (limit < noSpillLimit) rules.push({ axis: "x", at: limit, label: "", color: "red" });
  return {
    x: curve.map((point) => point.memory),
    xAxis: { unit: "bytes", log: true, title: "Memory limit" },
    // With room above the line for the label.
    yAxis: { unit: "bytes", max: 1.25 * Math.max(1, ...curve.map(evictedBytes)) },
    series: [{ label: `${verb} bytes`, color: "violet", shape: "line", values: curve.map(evictedBytes) }],
    rules,
    tip: (index) => {
      const point = curve[index];
      if (!point) return null;
      const lines = [`${verb}: ${formatBytes(evictedBytes(point))}`, plural(point.evictions, "eviction")];
      return { title: `With ${formatBytes(point.memory)}`, lines };
    },
  };
}

interface LimitProps {
  limit: number;
  onLimit: (bytes: number) => void;
}

function CurveChart({ report, limit, onLimit }: LimitProps & { report: ReorderReport }) {
  const spec = useMemo(() => curveSpec(report, limit), [report, limit]);
  const onPick = (index: number) => onLimit(spec.x[index] ?? limit);
  const hint = "The red line is the present limit. Click a point to use its limit.";
  return <Chart label="Evicted bytes by memory limit" spec={spec} hint={hint} onPick={onPick} />;
}

export function Curve({ run, ...limit }: LimitProps & { run: Run }) {
  // The heap finds the scan's victims without its search, which twelve limits would each repeat.
  const policies = run.request.policies?.map((policy) => (policy === "scan" ? "heap" : policy));
  // The curve is the same at any limit, so one answer serves them all.
  const asked = useQuery(reorderQuery, varied(run, { curve: CURVE_POINTS, policies, memory: undefined }));
  return (
    <Answer to={asked} label={`Running ${String(CURVE_POINTS)} limits`}>
      {(report) => <CurveChart report={report} {...limit} />}
    </Answer>
  );
}

const QUICK_POLICIES: EvictionPolicy[] = ["heap", "three-lists", "batch"];
const ALL_POLICIES: EvictionPolicy[] = [...QUICK_POLICIES, "scan", "good-enough"];

const POLICY_COLUMNS: Column<ReorderRun>[] = [
  { title: "Policy", cell: (run) => POLICY_NAMES[run.policy] },
  { title: "Evicted", kind: "number", cell: (run) => <Bytes value={evictedBytes(run)} /> },
  { title: "Evictions", kind: "number", cell: (run) => formatCount(run.evictions) },
  { title: "Entries visited", kind: "number", cell: (run) => formatCount(run.entriesVisited) },
];

/** Among very many subtransactions a search takes minutes, which the other policies need not wait for. */
function searchesAreSlow({ workload, request }: Run): boolean {
  return workload.kind === "scenario" || request.subtransactions === "row";
}

export function Policies({ run, current }: { run: Run; current: EvictionPolicy }) {
  const first = varied(run, { policies: searchesAreSlow(run) ? QUICK_POLICIES : ALL_POLICIES });
  const table = ({ policies }: ReorderReport) => (
    <Table
      label="Policies"
      columns={POLICY_COLUMNS}
      rows={policies}
      isCurrent={({ policy }) => policy === current}
    />
  );
  return (
    <Answer to={useQuery(reorderQuery, first)} label="Running the policies">
      {(report) => (
        <>
          {searchesAreSlow(run) ? <WithSearches run={run} quick={report} table={table} /> : table(report)}
          <p class="hint">
            Entries visited is the work of finding victims. Only scan and heap are PostgreSQL's; the others
            are proposals.
          </p>
        </>
      )}
    </Answer>
  );
}

interface WithSearchesProps {
  run: Run;
  quick: ReorderReport;
  table: (report: ReorderReport) => ComponentChildren;
}

/** Shows the quick policies until all are known. */
function WithSearches({ run, quick, table }: WithSearchesProps) {
  const all = useQuery(reorderQuery, varied(run, { policies: ALL_POLICIES }));
  if (all.status === "done" && all.result) return <>{table(all.result)}</>;
  return (
    <>
      {table(quick)}
      <Answer to={all} label="Running scan and good-enough">
        {() => null}
      </Answer>
    </>
  );
}
