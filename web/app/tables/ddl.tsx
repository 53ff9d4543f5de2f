import type { Filter, Log } from "binlogscope";
import { useState } from "preact/hooks";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "../transactions/link";
import { Card } from "../ui/card";
import { CodeBlock, Position } from "../ui/copy";
import { Time } from "../ui/figures";
import { Empty } from "../ui/notice";
import { Pager } from "../ui/table";

const PAGE_SIZE = 20;

const ddlQuery = new Query((log: Log, [filter, start]: [Filter, number]) =>
  log.ddl({ filter, start, count: PAGE_SIZE }),
);

export function DdlCard({ filter }: { filter: Filter }) {
  const [start, setStart] = useState(0);
  return (
    <Card title="DDL" source="read">
      <Answer to={useQuery(ddlQuery, [filter, start])}>
        {({ total, statements }) => (
          <>
            {total === 0 && <Empty>No DDL ran.</Empty>}
            {statements.map((statement, index) => (
              <div key={index} class="statement">
                <p class="details">
                  <TransactionLink id={statement.transaction} />
                  <Time value={statement.time} />
                  <span>
                    {statement.file} at <Position offset={statement.offset} />
                  </span>
                  {statement.schema && <span>in {statement.schema}</span>}
                </p>
                <CodeBlock text={statement.text} what="statement" />
              </div>
            ))}
            <Pager what="statements" start={start} size={PAGE_SIZE} total={total} onMove={setStart} />
          </>
        )}
      </Answer>
    </Card>
  );
}
