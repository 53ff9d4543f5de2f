import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { readWhole } from "../address/fragment";
import { useAddress } from "../address/navigation";
import { CdcView } from "../cdc/view";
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
import { ErrorNotice } from "../ui/notice";
import { WorkloadView } from "../workload/view";
import { Navigation } from "./navigation";
import { VIEW_NAMES, type ViewName, viewOf } from "./views";

const VIEWS: Record<ViewName, ComponentType> = {
  overview: OverviewView,
  transactions: TransactionsView,
  rows: RowsView,
  workload: WorkloadView,
  tables: TablesView,
  replication: ReplicationView,
  error: ExplainView,
  cdc: CdcView,
  reorder: ReorderView,
  repair: RepairView,
  recovery: RecoveryView,
};

/** A fault in one view must not cost the user a log that took minutes to open. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary() as [unknown, () => void];
  return error === undefined ? <>{children}</> : <ErrorNotice error={error} onRetry={retry} />;
}

export function FilelessWorkspace() {
  return (
    <main class="view stack" aria-label={VIEW_NAMES.reorder}>
      <Contained>
        <ReorderView />
      </Contained>
    </main>
  );
}

export function Workspace() {
  const address = useAddress();
  const current = viewOf(address);
  const transaction = readWhole(address, "transaction");
  const View = VIEWS[current];
  const main = useRef<HTMLElement>(null);
  const shown = useRef(current);
  useLayoutEffect(() => {
    if (shown.current === current) return;
    shown.current = current;
    main.current?.scrollTo(0, 0);
    // The link that led here has gone with its view.
    if (document.activeElement === document.body) main.current?.focus();
  }, [current]);
  return (
    <>
      <Navigation current={current} />
      <FilterBar />
      <div class="workspace">
        <main class="view stack" aria-label={VIEW_NAMES[current]} tabIndex={-1} ref={main}>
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
