import type { CountRequest, Filter, GroupCount, Log } from "binlogscope";
import { useState } from "preact/hooks";
import { SaveButton } from "../export/save-button";
import { formatCount, plural } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { Verdict } from "../ui/card";
import { Share } from "../ui/figures";
import { Notices } from "../ui/notice";
import { type Column, Pager, Table } from "../ui/table";
import { CellValue } from "./cell";
import type { RowQuery } from "./search-state";

const PAGE_SIZE = 20;

const countQuery = new Query((log: Log, request: CountRequest, call) => log.countRows(request, call));

/** A bar for each value of some columns among the matching row changes. */
export function Counts({ by, query, filter }: { by: string; query: RowQuery; filter: Filter }) {
  const { log } = useOpened();
  const [start, setStart] = useState(0);
  return (
    <Answer to={useQuery(countQuery, { ...query, by, filter, start, count: PAGE_SIZE })} label="Counting">
      {({ names, total, totalGroups, groups, notices }) => {
        const columns: Column<GroupCount>[] = [
          ...names.map((title, at) => ({
            title,
            cell: (group: GroupCount) => (
              <div class="counted">
                <CellValue cell={group.values[at]} />
              </div>
            ),
          })),
          { title: "Row changes", kind: "number", cell: ({ count }) => formatCount(count) },
          { title: "Share", kind: "number", cell: ({ count }) => <Share part={count} whole={total} /> },
        ];
        return (
          <>
            <div class="row">
              <Verdict>
                {plural(total, "row change")} in {plural(totalGroups, "group")}, the largest first.
              </Verdict>
              <div class="card-actions">
                <SaveButton
                  suffix="counts.csv"
                  filter={filter}
                  content={(options) =>
                    log.export({ ...query, format: "rowsCsv", countBy: by, filter }, options)
                  }
                >
                  All counts as CSV
                </SaveButton>
              </div>
            </div>
            <Notices sentences={notices} />
            {total > 0 && <Table label="Counts" columns={columns} rows={groups} />}
            <Pager what="groups" start={start} size={PAGE_SIZE} total={totalGroups} onMove={setStart} />
          </>
        );
      }}
    </Answer>
  );
}
