import { BinlogError, type ExportRequest, type Filter, type FilterOperation, type Log } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { MIB, plural } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { type Mistake, TakeBackLink } from "../repair/link";
import { type RowQuery, searchQuery } from "../rows/search-state";
import { CodeBlock } from "../ui/copy";
import { Dialog } from "../ui/dialog";
import { CheckField, Fields, SelectField, SizeField, entriesOf } from "../ui/fields";
import { Icon } from "../ui/icon";
import { Notice } from "../ui/notice";
import { FORMATS, type OfferedFormat } from "./formats";
import { parquetZip } from "./parquet-zip";
import { SaveButton } from "./save-button";

const PACKET_BYTES = amount(MIB, BOUNDS.export.packetBytes);

const checkQuery = new Query((log: Log, request: ExportRequest, call) => log.checkExport(request, call));
const commandQuery = new Query((log: Log, filter: Filter) => log.mysqlbinlogCommand(filter));

interface Chosen {
  filter: Filter;
  query?: RowQuery;
  /** The format that is offered first. */
  format: OfferedFormat;
  /** The same changes, for a repair in place of an undo. */
  mistake?: Mistake;
}

function MysqlbinlogCommand({ filter }: { filter: Filter }) {
  return (
    <Answer to={useQuery(commandQuery, filter)}>
      {(command) => (
        <div class="field">
          <span class="hint">The same transactions with mysqlbinlog</span>
          <CodeBlock text={command} what="command" />
        </div>
      )}
    </Answer>
  );
}

function MatchCount({ filter, query }: { filter: Filter; query: RowQuery }) {
  const found = useQuery(searchQuery, { ...query, filter, limit: 0 }).result;
  return <>{found && `${plural(found.total, "matching row change")}.`}</>;
}

/** A filter by table or operation leaves out some rows of its transactions. */
function FilteredCount({ filter, isOfRows }: { filter: Filter; isOfRows: boolean }) {
  const summary = useQuery(summaryQuery, filter).result;
  if (!summary) return null;
  const transactions = plural(summary.transactions, "transaction");
  return (
    <>{`${transactions} with ${plural(isOfRows ? summary.matchingRows : summary.rows, "row change")}.`}</>
  );
}

function rowChangesOf(filter: Filter): Filter {
  const all: FilterOperation[] = ["insert", "update", "delete"];
  return { ...filter, operations: all.filter((operation) => filter.operations?.includes(operation) ?? true) };
}

function ExportForm({ query, format: first, mistake, onLeave, ...chosen }: Chosen & { onLeave: () => void }) {
  const { log } = useOpened();
  const [filter, setFilter] = useState(chosen.filter);
  const [format, setFormat] = useState(first);
  const [batch, setBatch] = useState(false);
  const [packetBytes, setPacketBytes] = useState(PACKET_BYTES.initial);
  const isSql = format === "undoSql" || format === "replaySql";
  const [statements, setStatements] = useState(false);
  const hasStatements = format === "rowsCsv" || format.startsWith("transactions");
  // Parquet has the same rows as JSON, and so the same warnings.
  const request: ExportRequest = {
    format: format === "parquet" ? "rowsJson" : format,
    filter,
    ...query,
    ...(isSql && batch && { batch, packetBytes }),
    ...(hasStatements && { statements }),
  };
  const check = useQuery(checkQuery, request);
  const hasRows = !!useQuery(summaryQuery, filter).result?.matchingRows;
  const scripted = check.status === "done" ? check.result?.rows : undefined;
  const offered = entriesOf(FORMATS).filter(([, { ofRows }]) => ofRows || !query);
  const names = Object.fromEntries(offered.map(([key, { name }]) => [key, name]));
  return (
    <div class="stack">
      <Fields>
        <SelectField label="Format" names={names} value={format} onChange={setFormat} />
        {isSql && <CheckField label="Batch rows into large statements" value={batch} onChange={setBatch} />}
        {hasStatements && (
          <CheckField
            label="With statements, which can hold row values"
            value={statements}
            onChange={setStatements}
          />
        )}
        {isSql && batch && (
          <SizeField
            label="Largest statement"
            range={PACKET_BYTES}
            value={packetBytes}
            onChange={setPacketBytes}
          />
        )}
      </Fields>
      <p>
        {isSql ? (
          scripted !== undefined && `The script has ${plural(scripted, "row change")}.`
        ) : query ? (
          <MatchCount filter={filter} query={query} />
        ) : (
          <FilteredCount filter={filter} isOfRows={FORMATS[format].ofRows || format.startsWith("tables")} />
        )}{" "}
        <span class="muted">{FORMATS[format].about}</span>
      </p>
      {format === "binlog" && <MysqlbinlogCommand filter={filter} />}
      <Answer to={check} label="Checking">
        {({ warnings }) =>
          warnings.map((warning) => <Notice key={warning} severity="warning" title={warning} />)
        }
      </Answer>
      <div class="row dialog-actions">
        {check.error instanceof BinlogError && check.error.action === "chooseRowChanges" && hasRows && (
          <button type="button" onClick={() => setFilter(rowChangesOf(filter))}>
            Take only the row changes
          </button>
        )}
        {format === "undoSql" && mistake !== undefined && (
          <span onClick={onLeave}>
            <TakeBackLink mistake={mistake} />{" "}
            <span class="muted">with a repair, which keeps later work</span>
          </span>
        )}
        {check.status === "done" && !(format === "undoSql" && scripted === 0) && (
          <SaveButton
            key={format}
            primary
            suffix={FORMATS[format].suffix}
            filter={filter}
            content={(options) =>
              format === "parquet"
                ? parquetZip(log, { filter, ...query }, options)
                : log.export(request, options)
            }
          >
            Download
          </SaveButton>
        )}
      </div>
    </div>
  );
}

export function ExportButton({
  title,
  children,
  ...chosen
}: Chosen & { title: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon name="download" /> {children}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <ExportForm {...chosen} onLeave={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
