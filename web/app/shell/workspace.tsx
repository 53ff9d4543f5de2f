import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { readWhole } from "../address/fragment";
import { Link } from "../address/link";
import { useAddress } from "../address/navigation";
import { choice } from "../address/settings";
import { ExplainView } from "../explain/view";
import { FilterBar } from "../filter/filter-bar";
import { OverviewView } from "../overview/view";
import { RecoveryView } from "../recovery/view";
import { ReorderView } from "../reorder/view";
import { RepairView } from "../repair/view";
import { ReplicationView } from "../replication/view";
import { RowsView } from "../rows/view";
import { TablesView } from "../tables/view";
import { DetailPanel } from "../transactions/detail-panel";
import { TransactionsView } from "../transactions/view";
import { entriesOf } from "../ui/fields";
import { ErrorNotice } from "../ui/notice";
import { WorkloadView } from "../workload/view";

const VIEWS = {
  overview: { name: "Overview", View: OverviewView },
  transactions: { name: "Transactions", View: TransactionsView },
  tables: { name: "Tables", View: TablesView },
  workload: { name: "Workload", View: WorkloadView },
  rows: { name: "Find a row", View: RowsView },
  repair: { name: "Repair", View: RepairView },
  reorder: { name: "Reorder buffer", View: ReorderView },
  replication: { name: "Replication", View: ReplicationView },
  error: { name: "Paste an error", View: ExplainView },
  recovery: { name: "Recovery", View: RecoveryView },
} satisfies Record<string, { name: string; View: ComponentType }>;

const VIEW = choice(VIEWS, "overview");

/** A fault in one view must not cost the user a log that took minutes to open. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary() as [unknown, () => void];
  return error === undefined ? <>{children}</> : <ErrorNotice error={error} onRetry={retry} />;
}

export function FilelessWorkspace() {
  return (
    <main class="view stack" aria-label={VIEWS.reorder.name}>
      <Contained>
        <ReorderView />
      </Contained>
    </main>
  );
}

export function Workspace() {
  const address = useAddress();
  const current = VIEW.parse(address.get("view") ?? "") ?? VIEW.initial;
  const transaction = readWhole(address, "transaction");
  const { name, View } = VIEWS[current];
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => main.current?.scrollTo(0, 0), [current]);
  return (
    <>
      <nav class="tabs" aria-label="Views">
        {entriesOf(VIEWS).map(([view, tab]) => (
          <Link
            key={view}
            to={{ view, transaction: null }}
            aria-current={view === current ? "page" : undefined}
          >
            {tab.name}
          </Link>
        ))}
      </nav>
      <FilterBar />
      <div class="workspace">
        <main class="view stack" aria-label={name} ref={main}>
          <Contained key={current}>
            <View />
          </Contained>
        </main>
        {transaction !== undefined && (
          <Contained>
            <DetailPanel id={transaction} />
          </Contained>
        )}
      </div>
    </>
  );
}
