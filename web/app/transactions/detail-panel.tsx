import type { Log, Transaction } from "binlogscope";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Link } from "../address/link";
import { useZone } from "../address/navigation";
import { ExportButton } from "../export/export-button";
import { formatLoggedDuration } from "../format/names";
import { formatBytes, formatCount } from "../format/numbers";
import { spellTime, wallClock } from "../format/time";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { restoringBefore } from "../recovery/restore-point";
import { TakeBackLink } from "../repair/link";
import { TransactionRows } from "../rows/transaction-rows";
import { TABLE_COLUMNS } from "../tables/columns";
import { SourceBadge } from "../ui/card";
import { Copyable, Position } from "../ui/copy";
import { Segmented } from "../ui/fields";
import { Bytes, Fact, Facts, Stat, Stats } from "../ui/figures";
import { IconButton } from "../ui/icon";
import { Empty } from "../ui/notice";
import { PagedTable } from "../ui/table";
import { ConnectionLink } from "./connection-link";
import { Events } from "./events";
import { showTransaction, transactionName } from "./link";
import { transactionQuery } from "./position-link";
import { Traits } from "./subject";

const PARTS = { rows: "Rows", events: "Events" };
type Part = keyof typeof PARTS;

const toldQuery = new Query(async (log: Log, id: number, call) => {
  const { transactions } = await log.list({ filter: { transaction: id }, statements: true }, call);
  return transactions[0];
});

/** The rows come with their statements, so this is for what they do not show at a glance. */
function Told({ id }: { id: number }) {
  const { status, result } = useQuery(toldQuery, id);
  if (status !== "done" || !result) return null;
  const { statement, description, rows } = result;
  return (
    <>
      {description && <Fact label="Changes">{description}</Fact>}
      {rows === 0 && statement && (
        <Fact label="Statement">
          <code>{statement}</code>
        </Fact>
      )}
    </>
  );
}

function Summary({ transaction }: { transaction: Transaction }) {
  const zone = useZone();
  const { offset, bytes, uncompressedBytes, gtid, time, tables, traits, threadId, serverId, user } =
    transaction;
  return (
    <>
      <Stats>
        <Stat label="Row changes">{formatCount(transaction.rows)}</Stat>
        <Stat
          label="Size"
          note={traits.includes("compressed") && `${formatBytes(uncompressedBytes)} inflated`}
        >
          <Bytes value={bytes} />
        </Stat>
        <Stat label="Duration">{formatLoggedDuration(transaction.durationMicros)}</Stat>
        <Stat label="Events">{formatCount(transaction.events)}</Stat>
      </Stats>
      <Facts>
        <Fact label="GTID">
          {gtid === null ? <span class="muted">none</span> : <Copyable text={gtid} what="GTID" />}
        </Fact>
        <Fact label="Position">
          <Position offset={offset} /> to <Position offset={offset + bytes} /> in {transaction.file}
        </Fact>
        <Fact label="Committed">
          {spellTime(time, zone)} {wallClock(time, zone).zone}
        </Fact>
        <Fact label="Connection">
          {threadId === null ? (
            <span class="muted">not logged</span>
          ) : (
            <ConnectionLink threadId={threadId} serverId={serverId} />
          )}
        </Fact>
        <Fact label="Server id">{serverId}</Fact>
        <Fact label="Id in exports">
          {transaction.id} <span class="muted">as ids in files and traces count from 0</span>
        </Fact>
        {user !== null && <Fact label="User">{user}</Fact>}
        <Told id={transaction.id} />
        {traits.length > 0 && (
          <Fact label="Traits">
            <span class="row">
              <Traits traits={traits} />
            </span>
          </Fact>
        )}
      </Facts>
      {tables.length > 0 && (
        <PagedTable
          label="Tables changed"
          what="tables"
          columns={Object.values(TABLE_COLUMNS)}
          rows={tables}
          size={8}
        />
      )}
    </>
  );
}

function Parts({
  transaction,
  wanted,
  onPart,
}: {
  transaction: Transaction;
  wanted: Part;
  onPart: (part: Part) => void;
}) {
  const { id } = transaction;
  const { rows: _, ...rowless } = PARTS;
  const hasRows = transaction.rows > 0;
  const part = hasRows ? wanted : "events";
  return (
    <>
      <div class="row">
        <Segmented
          label="Part of the transaction"
          names={hasRows ? PARTS : rowless}
          value={part}
          onChange={onPart}
        />
        <div class="card-actions">
          {hasRows && <TakeBackLink mistake={id} />}
          <Link to={restoringBefore(transaction)}>Restore to just before it</Link>
          <ExportButton
            title={`Export transaction ${transactionName(id)}`}
            filter={{ transaction: id }}
            mistake={id}
            format={hasRows ? "undoSql" : "binlog"}
          >
            {hasRows ? "Undo or export" : "Export"}
          </ExportButton>
        </div>
      </div>
      {part === "rows" && <TransactionRows transaction={id} />}
      {part === "events" && <Events transaction={id} />}
    </>
  );
}

/** Takes the focus from a link that opened it, and gives it back. The list keeps its own. */
function usePanelFocus() {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    if (!(opener instanceof HTMLAnchorElement)) return;
    panel.current?.focus();
    return () => opener.focus({ preventScroll: true });
  }, []);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key === "Escape" && !document.querySelector("dialog[open]")) showTransaction(null);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return panel;
}

export function DetailPanel({ id }: { id: number }) {
  const { whole } = useOpened();
  const [part, setPart] = useState<Part>("rows");
  const [wide, setWide] = useState(false);
  const title = `Transaction ${transactionName(id)}`;
  return (
    <aside
      ref={usePanelFocus()}
      class={`panel stack ${wide ? "widened" : ""}`}
      aria-label={title}
      tabIndex={-1}
    >
      <header>
        <h2>{title}</h2>
        <SourceBadge source="read" />
        <div class="card-actions">
          <IconButton
            icon="previous"
            label="Previous in the log"
            disabled={id === 0}
            onClick={() => showTransaction(id - 1)}
          />
          <IconButton
            icon="next"
            label="Next in the log"
            disabled={id + 1 >= whole.transactions}
            onClick={() => showTransaction(id + 1)}
          />
          <IconButton
            icon="widen"
            label={wide ? "Narrow the panel" : "Widen the panel"}
            onClick={() => setWide(!wide)}
          />
          <IconButton icon="close" label="Close the panel" onClick={() => showTransaction(null)} />
        </div>
      </header>
      <Answer to={useQuery(transactionQuery, id)}>
        {(transaction) =>
          transaction === null ? (
            <Empty>This log has no such transaction.</Empty>
          ) : (
            <div key={transaction.id} class="stack">
              <Summary transaction={transaction} />
              <Parts transaction={transaction} wanted={part} onPart={setPart} />
            </div>
          )
        }
      </Answer>
    </aside>
  );
}
