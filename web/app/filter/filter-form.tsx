import type { Log } from "binlogscope";
import { useMemo, useState } from "preact/hooks";
import { navigate, useZone } from "../address/navigation";
import { METRIC_NAMES, tableName } from "../format/names";
import { ZONE_NAMES, spellTime } from "../format/time";
import { useOpened } from "../opening/opened";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { SelectField, CheckField, entriesOf } from "../ui/fields";
import { Fault } from "../ui/notice";
import { OPERATION_NAMES, filterChanges } from "./address";
import { type Draft, DraftError, type TypedName, draftOf, parseDraft } from "./draft";
import { NamePicker, toggled } from "./name-picker";
import { useFilter } from "./use-filter";

const databasesQuery = new Query((log: Log, _: null) => log.databases());

export function FilterForm({ onDone }: { onDone: () => void }) {
  const { log, whole } = useOpened();
  const zone = useZone();
  const tables = useMemo(() => whole.tables.map(tableName), [whole]);
  const databases = useQuery(databasesQuery, null).result ?? [];
  const [draft, setDraft] = useState(draftOf(useFilter(), zone));
  const [fault, setFault] = useState<DraftError | null>(null);
  const edit = (part: Partial<Draft>) => setDraft({ ...draft, ...part });

  const apply = async () => {
    try {
      navigate(filterChanges(await parseDraft(draft, log, zone)));
      onDone();
    } catch (error) {
      if (!(error instanceof DraftError)) throw error;
      setFault(error);
    }
  };

  const typed = (name: TypedName, label: string, example: string) => {
    const attributes = {
      id: `filter-${name}`,
      value: draft[name],
      placeholder: example,
      spellcheck: false,
      "aria-invalid": fault?.field === name,
      onInput: (event: { currentTarget: { value: string } }) => edit({ [name]: event.currentTarget.value }),
    };
    return (
      <div class="field">
        <label for={attributes.id}>{label}</label>
        {name.endsWith("Gtids") ? (
          <textarea rows={2} {...attributes} />
        ) : (
          <input type="text" {...attributes} />
        )}
        {fault?.field === name && <Fault error={fault.cause} />}
      </div>
    );
  };
  const exampleTime = (time: number | null) => (time === null ? "" : spellTime(time, zone).slice(0, 19));

  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void apply();
      }}
    >
      <div class="form-row">
        {typed("startTime", `From (${ZONE_NAMES[zone]})`, exampleTime(whole.startTime))}
        {typed("stopTime", `Before (${ZONE_NAMES[zone]})`, exampleTime(whole.endTime))}
      </div>
      <div class="form-row">
        <NamePicker
          label="Tables"
          names={tables}
          chosen={draft.tables}
          onChange={(tables) => edit({ tables })}
        />
        <NamePicker
          label="Databases"
          names={databases}
          chosen={draft.databases}
          onChange={(databases) => edit({ databases })}
        />
      </div>
      <fieldset class="field">
        <legend>With any of</legend>
        <div class="fields">
          {entriesOf(OPERATION_NAMES).map(([operation, name]) => (
            <CheckField
              key={operation}
              label={name}
              value={draft.operations.includes(operation)}
              onChange={(on) => edit({ operations: toggled(draft.operations, operation, on) })}
            />
          ))}
        </div>
      </fieldset>
      <div class="form-row">
        <SelectField
          label="Size in"
          names={METRIC_NAMES}
          value={draft.metric}
          onChange={(metric) => edit({ metric })}
        />
        {typed("minSize", "At least", draft.metric === "rows" ? "10,000" : "64 MiB")}
        {typed("maxSize", "At most", "")}
      </div>
      <div class="form-row">
        {typed(
          "startPosition",
          whole.files.length > 1 ? "From position, in the first file" : "From position",
          "4",
        )}
        {typed(
          "stopPosition",
          whole.files.length > 1 ? "Before position, in the last file" : "Before position",
          "",
        )}
      </div>
      <div class="form-row">
        {typed("includeGtids", "Only these GTIDs", "")}
        {typed("excludeGtids", "Not these GTIDs", "")}
      </div>
      <div class="form-row">
        {typed("threadId", "Connection id", "")}
        {typed("serverId", "Server id", "")}
        {typed("statement", "A statement contains", "")}
      </div>
      <div class="row dialog-actions">
        <button type="button" onClick={() => setDraft(draftOf({}, zone))}>
          Reset
        </button>
        <button type="submit" class="primary">
          Apply
        </button>
      </div>
    </form>
  );
}
