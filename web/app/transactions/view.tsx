import type { SortKey } from "binlogscope";
import { useLayoutEffect, useState } from "preact/hooks";
import { readWhole } from "../address/fragment";
import { useAddress } from "../address/navigation";
import { choice, flag } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { useFilter } from "../filter/use-filter";
import { useOpened } from "../opening/opened";
import { useTask } from "../query/use-task";
import { Card } from "../ui/card";
import { Fault } from "../ui/notice";
import { showTransaction, transactionName } from "./link";
import { TransactionList } from "./list";

const SORT_KEYS: Record<SortKey, true> = {
  position: true,
  time: true,
  rows: true,
  bytes: true,
  uncompressedBytes: true,
  duration: true,
};
const SETTINGS = { sort: choice(SORT_KEYS, "position"), descending: flag(false) };

export function TransactionsView() {
  const { log, whole } = useOpened();
  const filter = useFilter();
  const [sorting, setSorting] = useSettings("list", SETTINGS);
  const selected = readWhole(useAddress(), "transaction");
  const [target, setTarget] = useState("");
  const locating = useTask<{ id: number; row: number | null }>();
  const [jump, setJump] = useState<{ row: number } | null>(null);
  useLayoutEffect(() => {
    locating.cancel();
    setJump(null);
  }, [JSON.stringify([filter, sorting])]);

  const onSubmit = (event: Event) => {
    event.preventDefault();
    locating.start(async ({ signal }) => {
      const { transaction, rank } = await log.locate({ target, filter, ...sorting });
      signal.throwIfAborted();
      showTransaction(transaction.id);
      if (rank !== null) setJump({ row: rank });
      return { id: transaction.id, row: rank };
    });
  };

  const form = (
    <form class="row" role="search" onSubmit={onSubmit}>
      <input
        type="text"
        class="jump"
        aria-label="GTID or position"
        placeholder={whole.files.length > 1 ? "GTID, or file:position" : "GTID, or any byte position"}
        required
        spellcheck={false}
        value={target}
        onInput={(event) => setTarget(event.currentTarget.value)}
      />
      <button type="submit">Go to</button>
    </form>
  );
  return (
    <div class="fills">
      <Card title="Transactions" source="read" actions={form}>
        {locating.status === "failed" && <Fault error={locating.error} />}
        {locating.result?.row === null && (
          <p class="muted" role="status">
            {transactionName(locating.result.id)} is outside the filter, so it is not in this list.
          </p>
        )}
        <TransactionList
          filter={filter}
          sorting={sorting}
          onSort={setSorting}
          selected={selected}
          jump={jump}
        />
      </Card>
    </div>
  );
}
