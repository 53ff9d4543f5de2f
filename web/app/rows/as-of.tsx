import type { GridTable, Log, RowState, SearchRequest } from "binlogscope";
import { useState } from "preact/hooks";
import { useZone } from "../address/navigation";
import { tableName } from "../format/names";
import { ZONE_NAMES, type Zone, formatTime, typedTime } from "../format/time";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "../transactions/link";
import { Card } from "../ui/card";
import { Fields, TextField } from "../ui/fields";
import { Fact, Facts } from "../ui/figures";
import { Empty, Notice, Notices } from "../ui/notice";
import { CellValue } from "./cell";

const asOfQuery = new Query(async (log: Log, [request, time, zone]: [SearchRequest, string, Zone], call) => {
  const asOf = typedTime(time, await log.parseTime(time), zone);
  return (await log.search({ ...request, limit: 0, asOf }, call)).asOf;
});

function State({ row, table }: { row: RowState; table: GridTable }) {
  return (
    <div class="stack row-state">
      <h3>
        {tableName(table)}{" "}
        <span class="hint">
          as transaction <TransactionLink id={row.transaction} /> shows it
        </span>
      </h3>
      {row.doubt !== null && <Notice severity="warning" title={<span class="plain">{row.doubt}</span>} />}
      <Facts>
        {table.columns.map(({ name }, at) => (
          <Fact key={name} label={name}>
            <CellValue cell={row.cells[at]} />
          </Fact>
        ))}
      </Facts>
    </div>
  );
}

function States({ request, time }: { request: SearchRequest; time: string }) {
  return (
    <Answer to={useQuery(asOfQuery, [request, time, useZone()])} label="Following the row">
      {(then) =>
        then && (
          <>
            <Notices sentences={then.notices} />
            {then.rows.length === 0 && (
              <Empty>
                By its logged changes, the row had not been inserted by then, or had been removed.
              </Empty>
            )}
            {then.rows.map((row, at) => {
              const table = then.tables[row.table];
              return table && <State key={at} row={row} table={table} />;
            })}
          </>
        )
      }
    </Answer>
  );
}

/** The rows of a history, as they were at a time that the user types. */
export function AsOf({ request }: { request: SearchRequest }) {
  const { endTime } = useOpened().whole;
  const zone = useZone();
  const [[draft, time], setTimes] = useState(["", ""]);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    setTimes([draft, draft.trim()]);
  };
  return (
    <Card title="The row at a time" source="read">
      <form onSubmit={onSubmit}>
        <Fields>
          <TextField
            label={`As of (${ZONE_NAMES[zone]})`}
            example={formatTime(endTime ?? 0, zone).slice(0, 19)}
            value={draft}
            onChange={(text) => setTimes([text, time])}
          />
          <button type="submit">Show</button>
        </Fields>
      </form>
      {time !== "" && <States request={request} time={time} />}
    </Card>
  );
}
