import type { EventSummary, Log } from "binlogscope";
import { useState } from "preact/hooks";
import { formatBytes, plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { CodeBlock } from "../ui/copy";
import { Bytes, Fact, Facts } from "../ui/figures";
import { Icon } from "../ui/icon";
import { Zoned } from "../ui/notice";
import { Pager } from "../ui/table";
import { hexDump } from "./hex";

const PAGE_SIZE = 50;

const eventsQuery = new Query((log: Log, [transaction, start]: [number, number], call) =>
  log.events({ transaction, start, count: PAGE_SIZE }, call),
);
const eventQuery = new Query((log: Log, [transaction, index]: [number, number], call) =>
  log.event({ transaction, index }, call),
);

function EventBody({ transaction, index }: { transaction: number; index: number }) {
  return (
    <div class="event-body">
      <Answer to={useQuery(eventQuery, [transaction, index])} label="Reading the event">
        {({ fields, hex, bytes }) => (
          <>
            <Facts>
              {fields.map(({ name, value }, place) => (
                <Fact key={place} label={name}>
                  <code>{name === "Time" ? <Zoned text={value} /> : value}</code>
                </Fact>
              ))}
            </Facts>
            <div class="hex">
              <CodeBlock text={hexDump(hex)} what="hex dump" />
            </div>
            {hex.length / 2 < bytes && (
              <p class="hint">
                The first {formatBytes(hex.length / 2)} of {formatBytes(bytes)}.
              </p>
            )}
          </>
        )}
      </Answer>
    </div>
  );
}

function EventItem({ transaction, event }: { transaction: number; event: EventSummary }) {
  const [open, setOpen] = useState(false);
  const { innerOffset, table, rows, statement } = event;
  const long = statement !== null && (statement.length > 32 || statement.includes("\n"));
  const subject = [table, rows !== null && plural(rows, "row"), !long && statement]
    .filter(Boolean)
    .join(", ");
  return (
    <li>
      <button type="button" class="event-line" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="next" />
        <code class="muted" title={innerOffset === null ? "Position" : "Offset in the inflated payload"}>
          {innerOffset === null ? event.offset : `+${String(innerOffset)}`}
        </code>
        <strong>{event.name}</strong>
        <span class="event-subject">{subject}</span>
        <Bytes value={event.bytes} />
      </button>
      {long && <CodeBlock text={statement} what="statement" />}
      {open && <EventBody transaction={transaction} index={event.index} />}
    </li>
  );
}

export function Events({ transaction }: { transaction: number }) {
  const [start, setStart] = useState(0);
  return (
    <Answer to={useQuery(eventsQuery, [transaction, start])} label="Reading events">
      {({ total, events }) => (
        <>
          <Pager what="events" start={start} size={PAGE_SIZE} total={total} onMove={setStart} />
          <ol class="events" aria-label="Events">
            {events.map((event) => (
              <EventItem key={event.index} transaction={transaction} event={event} />
            ))}
          </ol>
        </>
      )}
    </Answer>
  );
}
