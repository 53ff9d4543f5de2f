import type { Explanation, Log } from "binlogscope";
import { useStore } from "../address/store";
import { formatCount, plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { AskForm } from "../recovery/ask-form";
import { Changes } from "../rows/matches";
import { TransactionLink } from "../transactions/link";
import { Card, Verdict } from "../ui/card";
import { CodeBlock } from "../ui/copy";
import { download } from "../ui/download";
import { Icon } from "../ui/icon";
import { Empty, Notice, Notices, Remedy, sentence } from "../ui/notice";
import { pasted } from "./pasted";

/** A longer script is for downloading, not for reading here. */
const SHOWN_CHARACTERS = 20_000;

const explainQuery = new Query((log: Log, text: string, call) => log.explainError({ text }, call));

function Script({ sql }: { sql: string }) {
  return (
    <>
      <p>
        Run this on the stopped replica, then start it again.{" "}
        <span class="muted">It changes nothing on the source, or once the replica has gone on.</span>
      </p>
      {sql.length <= SHOWN_CHARACTERS && <CodeBlock text={sql} what="script" />}
      <p>
        <button type="button" class="primary" onClick={() => download("replica.sql", new Blob([sql]))}>
          <Icon name="download" /> Download the script
        </button>
      </p>
    </>
  );
}

function Explained({ found }: { found: Explanation }) {
  const { transaction, event, rows, total, tables, history, sql, refusal } = found;
  const skipping = <p>{found.skipping}</p>;
  return (
    <>
      <Card title="Where it stopped" source="read">
        <Verdict>{found.answer}</Verdict>
        <p class="details">
          <span>
            Transaction <TransactionLink id={transaction.id} />
          </span>
          {event && <span>event {formatCount(event.index + 1)}</span>}
          {total > rows.length && (
            <span>
              the first {plural(rows.length, "row")} of {formatCount(total)}
            </span>
          )}
        </p>
        <Changes
          found={{ rows, tables, places: rows.map((row) => row.index), breaks: [] }}
          start={0}
          filter={{}}
        />
        {!sql && <Notices sentences={found.notices} severity="warning" />}
        {!sql && !refusal && skipping}
      </Card>
      {history && (
        <Card title="What these rows went through before" source="read">
          {history.total === 0 && <Empty>No earlier change of them is in the open files.</Empty>}
          {history.total > history.rows.length && (
            <p class="muted">
              The last {formatCount(history.rows.length)} of {plural(history.total, "change")}.
            </p>
          )}
          <Notices sentences={history.notices} />
          <Changes
            found={history}
            start={history.total - history.rows.length}
            filter={{ tables: history.tables.map(({ schema, name }) => `${schema}.${name}`) }}
          />
        </Card>
      )}
      {(sql ?? refusal) && (
        <div class="columns">
          <Card title="Let the replica apply it">
            {sql && <Notices sentences={found.notices} severity="warning" />}
            {sql && <Script sql={sql} />}
            {refusal && (
              <Notice severity="critical" title={sentence(refusal.message)}>
                <Remedy of={refusal} />
              </Notice>
            )}
          </Card>
          <Card title="Or skip it" source="read">
            {skipping}
          </Card>
        </div>
      )}
    </>
  );
}

function Found({ text }: { text: string }) {
  return (
    <Answer to={useQuery(explainQuery, text)} label="Looking for the event">
      {(found) => <Explained found={found} />}
    </Answer>
  );
}

export function ExplainView() {
  const text = useStore(pasted);
  return (
    <>
      <Card title="Paste the error">
        <AskForm
          label="A replica's error or status, or an error or offset of Debezium or canal"
          placeholder="Could not execute Update_rows event on table shop.orders; … end_log_pos 4567"
          action="Find the rows"
          value={text}
          onSubmit={(typed) => pasted.set(typed)}
        />
      </Card>
      {text === "" ? (
        <Empty>
          Open the source's binlog or the replica's relay logs, with earlier files for a row's history.
        </Empty>
      ) : (
        <Found key={text} text={text} />
      )}
    </>
  );
}
