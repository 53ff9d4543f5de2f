import type { Filter, ParallelRequest, ReplicaFit } from "binlogscope";
import { navigate } from "../address/navigation";
import { useFilter } from "../filter/use-filter";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { ModelCard } from "./model-card";
import { tableRowsChanges } from "./table-sizes";
import { TrendChart } from "./trend-chart";

const lagQuery = new Query((log, filter: Filter, call) => log.replicaLag({ filter }, call));
const fitQuery = new Query((log, request: ParallelRequest, call) => log.fitReplica(request, call));

function adopt({ rowMicros, fsyncMicros, tableRows }: ReplicaFit): void {
  navigate({
    "replication.rowMicros": rowMicros,
    "replication.fsyncMicros": fsyncMicros,
    ...tableRowsChanges(tableRows),
  });
}

function Fit({ request }: { request: ParallelRequest }) {
  return (
    <ModelCard title="The model, fitted to this replica" asked={useQuery(fitQuery, request)}>
      {(fit) => (
        <>
          <TrendChart
            label="Real and modelled lag, by the commit on the source"
            unit="duration"
            lines={[
              { label: "Modelled", color: "violet", shape: "line", trend: fit.modelled },
              { label: "Real", color: "blue", shape: "area", trend: fit.real },
            ]}
          />
          <p class="row">
            <button type="button" onClick={() => adopt(fit)}>
              Use these costs
            </button>
            <span class="muted">They stay when you open another log, such as the source's.</span>
          </p>
        </>
      )}
    </ModelCard>
  );
}

/** Shown only for a replica's own log, which has both commit times. */
export function RealLag({ request }: { request: ParallelRequest }) {
  const asked = useQuery(lagQuery, useFilter());
  if (asked.status !== "failed" && !asked.result?.result.points.length) return null;
  return (
    <div class="columns">
      <ModelCard title="This replica's real lag" source="read" asked={asked}>
        {(trend) => (
          <TrendChart
            label="Real lag over time"
            unit="duration"
            lines={[{ label: "Commit here after commit on the source", color: "blue", shape: "area", trend }]}
          />
        )}
      </ModelCard>
      <Fit request={request} />
    </div>
  );
}
