import type { CacheResult, CacheSettings, ReplicationRequest } from "binlogscope";
import { useMemo } from "preact/hooks";
import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { Chart } from "../charts/chart";
import type { ChartSpec } from "../charts/spec";
import { useFilter } from "../filter/use-filter";
import { formatBytes, formatShare, plural } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { SizeField, bind } from "../ui/fields";
import { ModelCard } from "./model-card";

const SETTINGS = { cacheBytes: amount(32 * 1024, BOUNDS.binlog_cache.cacheBytes) };

const cacheQuery = new Query((log, request: ReplicationRequest<CacheSettings>, call) =>
  log.binlogCache(request, call),
);

function curveSpec({ curve, spill, transactions }: CacheResult): ChartSpec {
  const values = curve.map((point) => point.transactions);
  return {
    x: curve.map((point) => point.cacheBytes),
    xAxis: { unit: "bytes", title: "binlog_cache_size", log: true },
    yAxis: { unit: "count" },
    series: [{ label: "Transactions through a temporary file", color: "violet", shape: "line", values }],
    rules: [{ axis: "x", at: spill.cacheBytes, label: formatBytes(spill.cacheBytes), color: "grey" }],
    tip: (index) => {
      const point = curve[index];
      if (!point) return null;
      const count = `${plural(point.transactions, "transaction")} (${formatShare(point.transactions, transactions)})`;
      return { title: formatBytes(point.cacheBytes), lines: [count, formatBytes(point.bytes)] };
    },
  };
}

function Curve({ result, onSize }: { result: CacheResult; onSize: (bytes: number) => void }) {
  const spec = useMemo(() => curveSpec(result), [result]);
  return (
    <Chart
      label="Transactions that outgrow the cache, by its size"
      spec={spec}
      hint="Click to try that size."
      onPick={(index) => onSize(spec.x[index] ?? result.spill.cacheBytes)}
    />
  );
}

export function BinlogCache() {
  const [settings, update] = useSettings("replication", SETTINGS);
  const size = bind(SETTINGS, settings, update)("cacheBytes");
  return (
    <ModelCard
      title="Binlog cache"
      fields={<SizeField label="binlog_cache_size" {...size} />}
      asked={useQuery(cacheQuery, { filter: useFilter(), settings })}
    >
      {(result) => <Curve result={result} onSize={size.onChange} />}
    </ModelCard>
  );
}
