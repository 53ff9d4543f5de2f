import type {
  LargePayload,
  PayloadResult,
  PayloadSettings,
  ReplicationRequest,
  ThresholdPeak,
} from "binlogscope";
import { useMemo } from "preact/hooks";
import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { Chart } from "../charts/chart";
import type { ChartSpec } from "../charts/spec";
import { useFilter } from "../filter/use-filter";
import { MIB, formatBytes, formatCount, plural } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { SizeField } from "../ui/fields";
import { Bytes, Stat, Stats } from "../ui/figures";
import type { Column } from "../ui/table";
import { ModelCard, Section } from "./model-card";
import { TransactionTable } from "./transaction-table";
import { TrendChart } from "./trend-chart";

const SETTINGS = { thresholdBytes: amount(128 * MIB, BOUNDS.payload_memory.thresholdBytes) };

const payloadQuery = new Query((log, request: ReplicationRequest<PayloadSettings>, call) =>
  log.payloadMemory(request, call),
);

const COLUMNS: Column<LargePayload>[] = [
  { title: "Inflated", kind: "number", cell: (row) => <Bytes value={row.inflatedBytes} /> },
  { title: "Held if buffered", kind: "number", cell: (row) => <Bytes value={row.bufferedBytes} /> },
  { title: "Held if streamed", kind: "number", cell: (row) => <Bytes value={row.streamedBytes} /> },
];

function thresholdSpec(curve: ThresholdPeak[], threshold: number): ChartSpec {
  const x = curve.map((point) => point.thresholdBytes);
  const values = curve.map((point) => point.peakBytes);
  return {
    x,
    xAxis: { unit: "bytes", title: "Threshold", log: true, ticks: x.filter((_, index) => index % 4 === 0) },
    yAxis: { unit: "bytes" },
    series: [{ label: "Peak memory", color: "violet", shape: "line", values }],
    rules: [{ axis: "x", at: threshold, label: formatBytes(threshold), color: "grey" }],
    tip: (index) => ({
      title: `Streaming above ${formatBytes(x[index] ?? 0)}`,
      lines: [`Peak memory: ${formatBytes(values[index] ?? 0)}`],
    }),
  };
}

interface PeaksProps {
  result: PayloadResult;
  threshold: number;
  onThreshold: (bytes: number) => void;
}

function Peaks({ result, threshold, onThreshold }: PeaksProps) {
  const spec = useMemo(() => thresholdSpec(result.curve, threshold), [result, threshold]);
  return (
    <>
      <Stats>
        <Stat label="Peak if every payload is buffered">
          <Bytes value={result.buffering.max} />
        </Stat>
        <Stat label="Peak if the large ones are streamed">
          <Bytes value={result.streaming.max} />
        </Stat>
        <Stat label="Above the threshold" note={`of ${plural(result.payloads, "payload")}`}>
          {formatCount(result.streamedPayloads)}
        </Stat>
      </Stats>
      <div class="columns">
        <Section title="Memory over time">
          <TrendChart
            label="Payload memory over time"
            unit="bytes"
            lines={[
              { label: "Buffering", color: "amber", shape: "dots", trend: result.buffering },
              { label: "Streaming", color: "violet", shape: "dots", trend: result.streaming },
            ]}
          />
        </Section>
        <Section title="Peak by threshold">
          <Chart
            label="Peak memory by threshold"
            spec={spec}
            hint="Click to try that threshold."
            onPick={(index) => onThreshold(spec.x[index] ?? threshold)}
          />
        </Section>
      </div>
      {result.largest.length > 0 && (
        <Section title="The largest payloads above the threshold">
          <TransactionTable label="Payloads above the threshold" columns={COLUMNS} rows={result.largest} />
        </Section>
      )}
    </>
  );
}

export function PayloadMemory() {
  const [settings, update] = useSettings("replication", SETTINGS);
  const asked = useQuery(payloadQuery, { filter: useFilter(), settings });
  const threshold = settings.thresholdBytes;
  const onThreshold = (thresholdBytes: number) => update({ thresholdBytes });
  const fields = (
    <SizeField
      label="Stream above"
      value={threshold}
      range={SETTINGS.thresholdBytes}
      onChange={onThreshold}
    />
  );
  return (
    <ModelCard title="Payload memory, as in Vitess's VStreamer" fields={fields} asked={asked}>
      {(result) =>
        result.payloads > 0 && <Peaks result={result} threshold={threshold} onThreshold={onThreshold} />
      }
    </ModelCard>
  );
}
