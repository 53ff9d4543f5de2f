import type { ExportRequest, Filter, Log, RowSearch } from "binlogscope";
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
import { CodeBlock } from "../ui/copy";
import { Dialog } from "../ui/dialog";
import { CheckField, Fields, SelectField, SizeField, entriesOf } from "../ui/fields";
import { Icon } from "../ui/icon";
import { Notice } from "../ui/notice";
import { FORMATS, type OfferedFormat } from "./formats";
import { SaveButton } from "./save-button";

const PACKET_BYTES = amount(MIB, BOUNDS.export.packetBytes);

const checkQuery = new Query((log: Log, request: ExportRequest, call) => log.checkExport(request, call));
const commandQuery = new Query((log: Log, filter: Filter) => log.mysqlbinlogCommand(filter));

interface Chosen {
  filter: Filter;
  search?: RowSearch;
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

function ExportForm({ filter, search, format: first, mistake, onLeave }: Chosen & { onLeave: () => void }) {
  const { log } = useOpened();
  const [format, setFormat] = useState(first);
  const [batch, setBatch] = useState(false);
  const [packetBytes, setPacketBytes] = useState(PACKET_BYTES.initial);
  const isSql = format === "undoSql" || format === "replaySql";
  const request: ExportRequest = { format, filter, search, ...(isSql && batch && { batch, packetBytes }) };
  const check = useQuery(checkQuery, request);
  const summary = useQuery(summaryQuery, filter).result;
  const offered = entriesOf(FORMATS).filter(([, { ofRows }]) => ofRows || !search);
  const names = Object.fromEntries(offered.map(([key, { name }]) => [key, name]));
  const scope = search
    ? "The rows that were found."
    : summary && `${plural(summary.transactions, "transaction")} with ${plural(summary.rows, "row change")}.`;
  return (
    <div class="stack">
      <Fields>
        <SelectField label="Format" names={names} value={format} onChange={setFormat} />
        {isSql && <CheckField label="Batch rows into large statements" value={batch} onChange={setBatch} />}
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
        {scope} <span class="muted">{FORMATS[format].about}</span>
      </p>
      {format === "binlog" && <MysqlbinlogCommand filter={filter} />}
      <Answer to={check} label="Checking">
        {({ warnings }) =>
          warnings.map((warning) => <Notice key={warning} severity="warning" title={warning} />)
        }
      </Answer>
      <div class="row dialog-actions">
        {format === "undoSql" && mistake !== undefined && (
          <span onClick={onLeave}>
            <TakeBackLink mistake={mistake} />{" "}
            <span class="muted">with a repair, which keeps later work</span>
          </span>
        )}
        {check.status === "done" && (
          <SaveButton
            key={format}
            primary
            suffix={FORMATS[format].suffix}
            filter={filter}
            content={(options) => log.export(request, options)}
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
