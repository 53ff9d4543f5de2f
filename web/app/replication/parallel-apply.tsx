import type {
  Filter,
  ParallelResult,
  ParallelSettings,
  ReplicationRequest,
  SerialTransaction,
  SpeedUp,
} from "binlogscope";
import { useMemo } from "preact/hooks";
import { BOUNDS } from "../../engine/generated/registry";
import { amount, flag } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { Chart } from "../charts/chart";
import type { ChartSpec, Series } from "../charts/spec";
import { useFilter } from "../filter/use-filter";
import { formatDuration, formatFactor, formatShare, plural } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { CheckField, NumberField, bind } from "../ui/fields";
import { Share, Stat, Stats } from "../ui/figures";
import type { Column } from "../ui/table";
import { CostField, useCosts } from "./costs";
import { ModelCard, Section } from "./model-card";
import { TransactionTable } from "./transaction-table";
import { TrendChart } from "./trend-chart";

const SETTINGS = { workers: amount(4, BOUNDS.parallel_apply.workers), preserveCommitOrder: flag(true) };

const applyQuery = new Query((log, request: ReplicationRequest<ParallelSettings>, call) =>
  log.parallelApply(request, call),
);
const lagQuery = new Query((log, filter: Filter, call) => log.replicaLag({ filter }, call));

function speedUpSpec(curve: SpeedUp[], workers: number): ChartSpec {
  const series: Series[] = [
    {
      label: "Commit order preserved",
      color: "violet",
      shape: "line",
      values: curve.map((point) => point.ordered),
    },
  ];
  const unordered = curve.map((point) => point.unordered);
  if (!unordered.includes(null))
    series.unshift({ label: "Any order", color: "teal", shape: "line", values: unordered });
  return {
    x: curve.map((point) => point.workers),
    xAxis: { unit: "count", title: "Workers", log: true, ticks: [1, 2, 4, 8, 16, 32, 64, 256, 1024] },
    yAxis: { unit: "factor" },
    series,
    rules: [{ axis: "x", at: workers, label: plural(workers, "worker"), color: "grey" }],
    tip: (index) => ({
      title: plural(curve[index]?.workers ?? 0, "worker"),
      lines: series.map(({ label, values }) => `${label}: ${formatFactor(values[index] ?? 0)}`),
    }),
  };
}

interface ChartsProps {
  result: ParallelResult;
  workers: number;
  onWorkers: (workers: number) => void;
}

function Charts({ result, workers, onWorkers }: ChartsProps) {
  const spec = useMemo(() => speedUpSpec(result.curve, workers), [result, workers]);
  return (
    <div class="columns">
      <Section title="Speed-up over one worker">
        <Chart
          label="Speed-up by number of workers"
          spec={spec}
          hint="Click to try that many."
          onPick={(index) => onWorkers(result.curve[index]?.workers ?? workers)}
        />
      </Section>
      <Section title="Lag over time">
        <TrendChart
          label="Modelled lag over time"
          unit="duration"
          lines={[
            { label: "This replica", color: "violet", shape: "area", trend: result.lag },
            { label: "One worker", color: "grey", shape: "line", trend: result.oneWorkerLag },
          ]}
        />
      </Section>
    </div>
  );
}

function SerialTransactions({ result }: { result: ParallelResult }) {
  const columns: Column<SerialTransaction>[] = [
    { title: "Runs alone for", kind: "number", cell: (row) => formatDuration(row.aloneMicros) },
    {
      title: "Share of apply time",
      kind: "number",
      cell: (row) => <Share part={row.aloneMicros} whole={result.applyMicros} />,
    },
  ];
  const title = "Transactions that leave the other workers idle";
  return (
    <Section title={title}>
      <TransactionTable label={title} columns={columns} rows={result.serialTransactions} />
    </Section>
  );
}

/** Shown only for a replica's own log, which has both commit times. */
function RealLag() {
  const asked = useQuery(lagQuery, useFilter());
  if (asked.status !== "failed" && !asked.result?.result.points.length) return null;
  return (
    <ModelCard title="This replica's real lag" source="read" asked={asked}>
      {(trend) => (
        <TrendChart
          label="Real lag over time"
          unit="duration"
          lines={[{ label: "Commit here after commit on the source", color: "blue", shape: "area", trend }]}
        />
      )}
    </ModelCard>
  );
}

export function ParallelApply() {
  const [settings, update] = useSettings("replication", SETTINGS);
  const { fsyncMicros, rowMicros } = useCosts();
  const asked = useQuery(applyQuery, {
    filter: useFilter(),
    settings: { ...settings, fsyncMicros, rowMicros },
  });
  const setting = bind(SETTINGS, settings, update);
  const fields = (
    <>
      <NumberField label="Workers" {...setting("workers")} />
      <CostField cost="rowMicros" />
      <CostField cost="fsyncMicros" />
      <CheckField label="Preserve commit order" {...setting("preserveCommitOrder")} />
    </>
  );
  return (
    <>
      <RealLag />
      <ModelCard title="Parallel apply" fields={fields} asked={asked}>
        {(result, { spanMicros }) => (
          <>
            <Stats>
              <Stat label="Time to apply" note={`The log spans ${formatDuration(spanMicros)}`}>
                {formatDuration(result.applyMicros)}
              </Stat>
              <Stat label="With one worker">{formatDuration(result.oneWorkerMicros)}</Stat>
              <Stat label="Greatest lag" note={`${formatDuration(result.lag.mean)} on average`}>
                {formatDuration(result.lag.max)}
              </Stat>
              <Stat label="Only one worker busy" note="of the time to apply">
                {formatShare(result.serialMicros, result.applyMicros)}
              </Stat>
            </Stats>
            <Charts result={result} workers={settings.workers} onWorkers={setting("workers").onChange} />
            {settings.workers > 1 && result.serialTransactions.length > 0 && (
              <SerialTransactions result={result} />
            )}
          </>
        )}
      </ModelCard>
    </>
  );
}
