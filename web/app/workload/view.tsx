import { NoMatch } from "../filter/no-match";
import { useFilter } from "../filter/use-filter";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { workloadQuery } from "../query/workload";
import { PartsCard, TablesCards } from "./bytes";
import { CompareCard } from "./compare";
import { SavingsCard } from "./savings";
import { ConnectionsCard, StatementsCard } from "./writers";

export function WorkloadView() {
  const filter = useFilter();
  const isCompressed = useOpened().whole.compression.transactions > 0;
  const asked = useQuery(workloadQuery, filter);
  return (
    <Answer to={asked} label="Reading the rows">
      {(workload) =>
        workload.transactions === 0 ? (
          <NoMatch />
        ) : (
          <>
            {workload.unseen.length > 0 && <p class="muted">{workload.unseen.join(" ")}</p>}
            {isCompressed && (
              <p class="muted">
                The log is compressed. Sizes of tables, columns and statements are inflated bytes.
              </p>
            )}
            {asked.status === "done" && (
              <CompareCard key={JSON.stringify(filter)} activity={workload.activity} />
            )}
            <PartsCard workload={workload} />
            <TablesCards workload={workload} />
            <StatementsCard workload={workload} />
            <ConnectionsCard connections={workload.connections} />
            <SavingsCard savings={workload.savings} />
          </>
        )
      }
    </Answer>
  );
}
