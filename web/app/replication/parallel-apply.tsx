import type { ParallelRequest, ParallelResult, ReplicaResult, SerialTransaction } from "binlogscope";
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
import { Verdict } from "../ui/card";
import { CheckField, NumberField, bind } from "../ui/fields";
import { Share, Stat, Stats } from "../ui/figures";
import type { Column } from "../ui/table";
import { CostField, useCosts } from "./costs";
import { ModelCard, Section } from "./model-card";
import { RealLag } from "./real-lag";
import { TableSizes, useTableRows } from "./table-sizes";
import { TransactionTable } from "./transaction-table";
import { TrendChart } from "./trend-chart";

const SETTINGS = {
  workers: amount(4, BOUNDS.parallel_apply.workers),
  preserveCommitOrder: flag(true),
  writeSets: flag(false),
};

const applyQuery = new Query((log, request: ParallelRequest, call) => log.parallelApply(request, call));

function speedUpSpec({ curve, writeSets }: ReplicaResult, workers: number): ChartSpec {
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
  const freed = writeSets?.result.curve.map((point) => point.ordered);
  if (freed) series.push({ label: "With write sets", color: "amber", shape: "line", values: freed });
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
  result: ReplicaResult;
  workers: number;
  onWorkers: (workers: number) => void;
}

function Charts({ result, workers, onWorkers }: ChartsProps) {
  const spec = useMemo(() => speedUpSpec(result, workers), [result, workers]);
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
            ...(result.writeSets
              ? [
                  {
                    label: "With write sets",
                    color: "amber",
                    shape: "line",
                    trend: result.writeSets.result.lag,
                  } as const,
                ]
              : []),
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

export function ParallelApply() {
  const [settings, update] = useSettings("replication", SETTINGS);
  const { fsyncMicros, rowMicros } = useCosts();
  const { writeSets, ...replica } = settings;
  const request = { filter: useFilter(), tableRows: useTableRows(), settings: replica };
  const asked = useQuery(applyQuery, {
    ...request,
    writeSets,
    settings: { ...replica, fsyncMicros, rowMicros },
  });
  const setting = bind(SETTINGS, settings, update);
  const fields = (
    <>
      <NumberField label="Workers" {...setting("workers")} />
      <CostField cost="rowMicros" />
      <CostField cost="fsyncMicros" />
      <CheckField label="Preserve commit order" {...setting("preserveCommitOrder")} />
      <CheckField label="What if the source tracked write sets?" {...setting("writeSets")} />
    </>
  );
  return (
    <>
      <RealLag request={request} />
      <ModelCard title="Parallel apply" fields={fields} asked={asked}>
        {(result, { spanMicros }) => (
          <>
            {result.writeSets && <Verdict>{result.writeSets.answer}</Verdict>}
            <TableSizes tables={result.scannedTables} />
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
