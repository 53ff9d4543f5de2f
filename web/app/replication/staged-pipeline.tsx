import type {
  HeldBytes,
  PipelineResult,
  PipelineSettings,
  PipelineStage,
  ReplicationRequest,
  Throughput,
} from "binlogscope";
import { useMemo } from "preact/hooks";
import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { Chart } from "../charts/chart";
import type { ChartSpec } from "../charts/spec";
import { useFilter } from "../filter/use-filter";
import { MIB, formatBytes, formatCount, formatFactor, formatSpeed, plural } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "../transactions/link";
import { NumberField, SizeField, bind, entriesOf } from "../ui/fields";
import { Bytes, Share, Stat, Stats } from "../ui/figures";
import { type Column, Table } from "../ui/table";
import { ModelCard, Section } from "./model-card";

const RANGES = BOUNDS.staged_pipeline;

const megabytesPerSecond = (initial: number, { min, max }: { min: number; max: number }) =>
  amount(initial, { min: min / 1e6, max: max / 1e6 }, false);

const SETTINGS = {
  threads: amount(4, RANGES.threads),
  ringSlots: amount(256, RANGES.ringSlots),
  storeEntries: amount(16_384, RANGES.storeEntries),
  storeBytes: amount(16 * MIB, RANGES.storeBytes),
  receiveSpeed: megabytesPerSecond(117, RANGES.receiveBytesPerSecond),
  parseSpeed: megabytesPerSecond(60, RANGES.parseBytesPerSecond),
  sinkSpeed: megabytesPerSecond(500, RANGES.sinkBytesPerSecond),
};

const STAGE_NAMES: Record<PipelineStage, string> = {
  receive: "Receive",
  shallowParse: "Shallow parse",
  rowParse: "Row parse",
  sink: "Sink",
};

const pipelineQuery = new Query((log, request: ReplicationRequest<PipelineSettings>, call) =>
  log.stagedPipeline(request, call),
);

const MEMORY_COLUMNS: Column<[string, HeldBytes]>[] = [
  { title: "Buffer", kind: "wide", cell: ([name]) => name },
  {
    title: "Most at once from",
    cell: ([, held]) => held.transaction !== null && <TransactionLink id={held.transaction} />,
  },
  { title: "Peak", kind: "number", cell: ([, held]) => <Bytes value={held.bytes} /> },
];

const limitName = ({ limit }: Throughput) => (limit === null ? "Waiting" : STAGE_NAMES[limit]);

function throughputSpec({ curve, throughput }: PipelineResult): ChartSpec {
  return {
    x: curve.map((point) => point.threads),
    xAxis: {
      unit: "count",
      title: "Threads that parse rows",
      log: true,
      ticks: [1, 2, 4, 8, 16, 32, 128, 1024],
    },
    yAxis: { unit: "count" },
    series: [
      {
        label: "Rows per second",
        color: "violet",
        shape: "line",
        values: curve.map((point) => point.rowsPerSecond),
      },
    ],
    rules: [
      { axis: "x", at: throughput.threads, label: plural(throughput.threads, "thread"), color: "grey" },
    ],
    tip: (index) => {
      const point = curve[index];
      if (!point) return null;
      const pace = `${formatCount(point.rowsPerSecond)} rows/s, ${formatSpeed(point.bytesPerSecond, 1e6)}`;
      return { title: plural(point.threads, "thread"), lines: [pace, `Limit: ${limitName(point)}`] };
    },
  };
}

function Outcome({ result, onThreads }: { result: PipelineResult; onThreads: (threads: number) => void }) {
  const { throughput, memory } = result;
  const spec = useMemo(() => throughputSpec(result), [result]);
  const loadColumns: Column<[PipelineStage, string]>[] = [
    { title: "Stage", kind: "wide", cell: ([, name]) => name },
    { title: "Busy", kind: "number", cell: ([stage]) => <Share part={throughput.load[stage]} whole={1} /> },
  ];
  const buffers: [string, HeldBytes][] = [
    ["Ring", memory.ring],
    ["Transaction buffer", memory.transactionBuffer],
    ["Store", memory.store],
  ];
  return (
    <>
      <Stats>
        <Stat label="Rows per second" note={`${formatSpeed(throughput.bytesPerSecond, 1e6)} of log`}>
          {formatCount(throughput.rowsPerSecond)}
        </Stat>
        <Stat label="Limited by" note={throughput.limit === null && "No stage is busy most of the time"}>
          {limitName(throughput)}
        </Stat>
        <Stat
          label="Inflation as entries"
          note={`${formatBytes(result.bytes)} to ${formatBytes(result.entryBytes)}`}
        >
          {formatFactor(result.entryBytes / result.bytes)}
        </Stat>
        <Stat label="Peak memory" note="if the consumer stalls">
          <Bytes value={memory.totalBytes} />
        </Stat>
      </Stats>
      <div class="columns">
        <Section title="Throughput by threads">
          <Chart
            label="Throughput by number of threads"
            spec={spec}
            hint="Click to try that many."
            onPick={(index) => onThreads(spec.x[index] ?? throughput.threads)}
          />
        </Section>
        <div class="stack">
          <Table
            label="Load of each stage"
            columns={loadColumns}
            rows={entriesOf(STAGE_NAMES)}
            isCurrent={([stage]) => stage === throughput.limit}
          />
          <Table label="Memory of each buffer" columns={MEMORY_COLUMNS} rows={buffers} />
        </div>
      </div>
    </>
  );
}

export function StagedPipeline() {
  const [values, update] = useSettings("replication", SETTINGS);
  const { receiveSpeed, parseSpeed, sinkSpeed, ...sizes } = values;
  const settings = {
    ...sizes,
    receiveBytesPerSecond: receiveSpeed * 1e6,
    parseBytesPerSecond: parseSpeed * 1e6,
    sinkBytesPerSecond: sinkSpeed * 1e6,
  };
  const asked = useQuery(pipelineQuery, { filter: useFilter(), settings });
  const setting = bind(SETTINGS, values, update);
  const fields = (
    <>
      <NumberField label="Threads" {...setting("threads")} />
      <NumberField label="Ring slots" {...setting("ringSlots")} />
      <NumberField label="Store entries" {...setting("storeEntries")} />
      <SizeField label="Store size" {...setting("storeBytes")} />
      <NumberField label="Receive" unit="MB/s" {...setting("receiveSpeed")} />
      <NumberField label="Row parse" unit="MB/s" {...setting("parseSpeed")} />
      <NumberField label="Sink" unit="MB/s" {...setting("sinkSpeed")} />
    </>
  );
  return (
    <ModelCard title="Staged pipeline, as in canal" fields={fields} asked={asked}>
      {(result) => <Outcome result={result} onThreads={setting("threads").onChange} />}
    </ModelCard>
  );
}
