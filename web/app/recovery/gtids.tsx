import type { Filter, GtidDuplicate, GtidGap } from "binlogscope";
import { LABELS } from "../../engine/generated/registry";
import { useFilter } from "../filter/use-filter";
import { formatCount } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "../transactions/link";
import { Card, Verdict } from "../ui/card";
import { Copyable, GtidSet } from "../ui/copy";
import { type Column, PagedTable } from "../ui/table";

const gtidsQuery = new Query((log, filter: Filter) => log.gtidGaps({ filter }));

const GAP_COLUMNS: Column<GtidGap>[] = [
  { title: "Missing", kind: "wide", cell: (gap) => <GtidSet set={gap.gtids} /> },
  { title: "Count", kind: "number", cell: (gap) => formatCount(gap.count) },
  { title: "Cause", cell: (gap) => LABELS.GapCause[gap.cause] },
  { title: "Numbering resumes at", cell: (gap) => <TransactionLink id={gap.transaction} /> },
];

const DUPLICATE_COLUMNS: Column<GtidDuplicate>[] = [
  { title: "Used again", kind: "wide", cell: ({ gtid }) => <Copyable text={gtid} what="GTID" /> },
  {
    title: "First",
    cell: ({ first }) =>
      first === null ? <span class="muted">before these files</span> : <TransactionLink id={first} />,
  },
  { title: "Again", cell: ({ transaction }) => <TransactionLink id={transaction} /> },
];

export function GtidsCard() {
  return (
    <Card title="GTID gaps and duplicates" source="read">
      <Answer to={useQuery(gtidsQuery, useFilter())}>
        {({ answer, gaps, duplicates }) => (
          <>
            <Verdict>{answer}</Verdict>
            {gaps.length > 0 && (
              <PagedTable label="GTID gaps" what="gaps" columns={GAP_COLUMNS} rows={gaps} size={10} />
            )}
            {duplicates.length > 0 && (
              <PagedTable
                label="Duplicate GTIDs"
                what="duplicates"
                columns={DUPLICATE_COLUMNS}
                rows={duplicates}
                size={10}
              />
            )}
          </>
        )}
      </Answer>
    </Card>
  );
}
