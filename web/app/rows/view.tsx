import { useState } from "preact/hooks";
import { useStore } from "../address/store";
import { ExportButton } from "../export/export-button";
import { useFilter } from "../filter/use-filter";
import { TakeBackLink } from "../repair/link";
import { Card } from "../ui/card";
import { CheckField, Fields, SelectField } from "../ui/fields";
import { Empty, Notice } from "../ui/notice";
import { AsOf } from "./as-of";
import { inSql, useColumns } from "./columns";
import { Counts } from "./counts";
import { Matches } from "./matches";
import { SearchForm } from "./search-form";
import { type Sought, filterOf, queryOf, sought } from "./search-state";

function Found({ last }: { last: Sought }) {
  const shared = useFilter();
  const [filter, query] = [filterOf(last, shared), queryOf(last)];
  const overrides = last.table !== "" && shared.tables?.length && !shared.tables.includes(last.table);
  const isOutside =
    shared.databases?.every((name) => !last.table.startsWith(`${name}.`)) && last.table !== "";
  const [history, setHistory] = useState(last.match === "key");
  const [column, setColumn] = useState("");
  const [byChange, setByChange] = useState(false);
  const countable = useColumns(last.table).names.map((name) => [inSql(name), name] as const);
  const by = byChange ? `before.${column}, after.${column}` : column;
  const request = { ...query, filter, history };
  const actions = (
    <>
      <TakeBackLink mistake="search" />
      <ExportButton
        title="Export the matching rows"
        filter={filter}
        query={query}
        format="undoSql"
        mistake="search"
      >
        Undo or export these
      </ExportButton>
    </>
  );
  return (
    <>
      <Card title="Matching row changes" source="read" actions={actions}>
        {!!overrides && (
          <Notice
            severity="warning"
            title={`This search is in ${last.table}, in place of the filter's tables.`}
          />
        )}
        {isOutside && <Notice severity="warning" title={`The filter's databases leave out ${last.table}.`} />}
        <Fields>
          <SelectField
            label="Count by"
            names={Object.fromEntries([["", "Nothing: list them"], ...countable])}
            value={column}
            onChange={setColumn}
          />
          {column === "" ? (
            <CheckField label="Whole history of each matching row" value={history} onChange={setHistory} />
          ) : (
            <CheckField label="By its value before and after" value={byChange} onChange={setByChange} />
          )}
        </Fields>
        {column === "" ? (
          <Matches key={JSON.stringify(request)} request={request} />
        ) : (
          <Counts key={JSON.stringify([by, filter])} by={by} query={query} filter={filter} />
        )}
      </Card>
      {history && column === "" && <AsOf request={request} />}
    </>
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
        <Found key={JSON.stringify(last)} last={last} />
      ) : (
        <Empty>
          Search by key for a row's history, or by a value or a condition for all changes of a kind, and count
          them.
        </Empty>
      )}
    </>
  );
}
