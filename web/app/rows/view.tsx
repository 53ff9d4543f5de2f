import type { Log, SearchRequest } from "binlogscope";
import { useLayoutEffect, useState } from "preact/hooks";
import { useStore } from "../address/store";
import { ExportButton } from "../export/export-button";
import { useFilter } from "../filter/use-filter";
import { tableName } from "../format/names";
import { formatCount, plural } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TakeBackLink } from "../repair/link";
import { TransactionLink } from "../transactions/link";
import { Card, Verdict } from "../ui/card";
import { Fields, SelectField, TextField } from "../ui/fields";
import { Time } from "../ui/figures";
import { Icon } from "../ui/icon";
import { Empty } from "../ui/notice";
import { type Lead, RowGrid } from "./grid";
import { MATCH_NAMES, type Sought, searchOf, sought } from "./search-state";

const NOTHING_SOUGHT: Sought = { value: "", match: "whole", table: "", column: "" };

const searchQuery = new Query((log: Log, request: SearchRequest, call) => log.search(request, call));

const WHERE: Lead = {
  title: "Transaction",
  cell: (row) => (
    <>
      <TransactionLink id={row.transaction} />
      <div class="hint">
        <Time value={row.time} />
      </div>
    </>
  ),
};

function SearchForm({ last }: { last: Sought | null }) {
  const { tables } = useOpened().whole;
  const [draft, setDraft] = useState(last ?? NOTHING_SOUGHT);
  useLayoutEffect(() => setDraft(last ?? NOTHING_SOUGHT), [last]);
  const edit = (part: Partial<Sought>) => setDraft({ ...draft, ...part });
  const names = Object.fromEntries([
    ["", "Every table"],
    ...tables
      .map(tableName)
      .sort()
      .map((name) => [name, name]),
  ]);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    sought.set(draft);
  };
  return (
    <form role="search" class="row-search" onSubmit={onSubmit}>
      <Fields>
        <TextField
          label="Value"
          example={draft.match === "key" ? "42, or 42,7 for two columns" : "As SELECT shows it"}
          value={draft.value}
          onChange={(value) => edit({ value })}
        />
        <SelectField
          label="Is"
          names={MATCH_NAMES}
          value={draft.match}
          onChange={(match) => edit({ match })}
        />
        <SelectField
          label="In table"
          names={names}
          value={draft.table}
          onChange={(table) => edit({ table })}
        />
        {draft.match !== "key" && (
          <TextField
            label="In column"
            example="Any, a name, or @2"
            value={draft.column}
            onChange={(column) => edit({ column })}
          />
        )}
        <button type="submit" class="primary" disabled={draft.value === ""}>
          <Icon name="search" /> Search
        </button>
      </Fields>
    </form>
  );
}

function Found({ last }: { last: Sought }) {
  const shared = useFilter();
  const { filter, search } = searchOf(last, shared);
  const asked = useQuery(searchQuery, { search, filter });
  const exporting = asked.status === "done" && asked.result?.total !== 0 && (
    <>
      <TakeBackLink mistake="search" />
      <ExportButton
        title="Export the rows that were found"
        filter={filter}
        search={search}
        format="undoSql"
        mistake="search"
      >
        Undo or export these
      </ExportButton>
    </>
  );
  return (
    <Card title="Matching row changes" source="read" actions={exporting}>
      <Answer to={asked} label="Searching">
        {({ total, rows, tables }) =>
          total === 0 ? (
            <Empty>
              No row change matches{Object.keys(shared).length > 0 && " within the filter"}. Times are in UTC,
              and binary values in hex after 0x.
            </Empty>
          ) : (
            <>
              <Verdict>
                {plural(total, "row change")}, in log order.
                {rows.length < total &&
                  ` The first ${formatCount(rows.length)} are shown; an export has them all.`}
              </Verdict>
              <RowGrid rows={rows} tables={tables} filter={filter} lead={WHERE} />
            </>
          )
        }
      </Answer>
    </Card>
  );
}

export function RowsView() {
  const last = useStore(sought);
  return (
    <>
      <Card title="Find a row">
        <SearchForm last={last} />
      </Card>
      {last ? (
        <Found last={last} />
      ) : (
        <Empty>Search for a key or a value to get a row's history: each change, before and after.</Empty>
      )}
    </>
  );
}
