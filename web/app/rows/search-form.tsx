import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { tableName } from "../format/names";
import { useOpened } from "../opening/opened";
import { Fields, SelectField, TextField } from "../ui/fields";
import { Icon } from "../ui/icon";
import { NameField } from "../ui/name-field";
import { type Columns, inSql, useColumns } from "./columns";
import { MATCH_NAMES, type Sought, sought } from "./search-state";

const NOTHING_SOUGHT: Sought = { value: "", match: "whole", table: "", column: "" };
const MOST_OFFERED = 80;

interface DraftProps {
  draft: Sought;
  columns: Columns;
  edit: (part: Partial<Sought>) => void;
}

function ValueFields({ draft, columns, edit }: DraftProps) {
  if (draft.match === "key" && columns.key.length > 1) {
    const values = columns.key.map((_, at) => draft.key?.[at] ?? "");
    const set = (at: number, value: string) => {
      const key = values.map((old, place) => (place === at ? value : old));
      while (key.at(-1) === "") key.pop();
      edit({ key });
    };
    return (
      <>
        {columns.key.map((name, at) => (
          <TextField
            key={name}
            label={name}
            example={at === 0 ? "As SELECT shows it" : "Any"}
            value={values[at] ?? ""}
            onChange={(value) => set(at, value)}
          />
        ))}
      </>
    );
  }
  const examples = {
    whole: "As SELECT shows it",
    part: "Any case, with or without accents",
    key: columns.key[0] ?? "42, or 42,7 for two columns",
    condition: "before.state = 'paid' AND after.state = 'cancelled'",
  };
  return (
    <div class="sought">
      <TextField
        label={draft.match === "condition" ? "Condition" : "Value"}
        example={examples[draft.match]}
        value={draft.value}
        onChange={(value) => edit({ value })}
      />
    </div>
  );
}

function ColumnButtons({ draft, columns, edit }: DraftProps) {
  const add = (name: string, button: HTMLButtonElement) => {
    edit({ value: `${draft.value}${/(^|[\s.(])$/.test(draft.value) ? "" : " "}${inSql(name)} ` });
    button.form?.querySelector<HTMLInputElement>(".sought input")?.focus();
  };
  return (
    <div class="row offered-columns" role="group" aria-label="Add a column to the condition">
      <span class="hint">SQL, as after WHERE; empty for all rows. Columns:</span>
      {columns.names.slice(0, MOST_OFFERED).map((name) => (
        <button key={name} type="button" class="tag" onClick={(event) => add(name, event.currentTarget)}>
          {name}
        </button>
      ))}
      {columns.names.length > MOST_OFFERED && <span class="hint">and more</span>}
    </div>
  );
}

export function SearchForm({ last }: { last: Sought | null }) {
  const { tables } = useOpened().whole;
  const tableNames = useMemo(() => tables.map(tableName), [tables]);
  const [draft, setDraft] = useState(last ?? NOTHING_SOUGHT);
  useLayoutEffect(() => setDraft(last ?? NOTHING_SOUGHT), [last]);
  const columns = useColumns(draft.table);
  const props = { draft, columns, edit: (part: Partial<Sought>) => setDraft({ ...draft, ...part }) };
  const hasKeyFields = draft.match === "key" && columns.key.length > 1;
  const isComplete = hasKeyFields ? !!draft.key?.length : draft.match === "condition" || draft.value !== "";
  const onSubmit = (event: Event) => {
    event.preventDefault();
    sought.set({ ...draft, key: hasKeyFields ? draft.key : undefined });
  };
  return (
    <form role="search" class="row-search stack" onSubmit={onSubmit}>
      <Fields>
        <NameField
          label="In table"
          none="Every table"
          names={tableNames}
          value={draft.table}
          onChange={(table) => props.edit({ table, column: "", key: undefined })}
        />
        <SelectField
          label="Find by"
          names={MATCH_NAMES}
          value={draft.match}
          onChange={(match) => props.edit({ match })}
        />
        {(draft.match === "whole" || draft.match === "part") && (
          <NameField
            label="In column"
            none="Any column"
            names={columns.names}
            value={draft.column}
            onChange={(column) => props.edit({ column })}
          />
        )}
        <ValueFields {...props} />
        <button type="submit" class="primary" disabled={!isComplete}>
          <Icon name="search" /> Search
        </button>
      </Fields>
      {draft.match === "condition" && <ColumnButtons {...props} />}
    </form>
  );
}
