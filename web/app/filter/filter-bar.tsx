import { useState } from "preact/hooks";
import { Link } from "../address/link";
import { navigate, useZone } from "../address/navigation";
import { formatCount, plural } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { TakeBackLink } from "../repair/link";
import { Dialog } from "../ui/dialog";
import { Icon, IconButton } from "../ui/icon";
import { NO_FILTER } from "./address";
import { type Chip, chipsOf } from "./chips";
import { FilterForm } from "./filter-form";
import { narrowed, useFilter } from "./use-filter";

function remove(chip: Chip): void {
  navigate(narrowed(Object.fromEntries(chip.fields.map((field) => [field, undefined]))));
}

export function FilterBar() {
  const { whole } = useOpened();
  const filter = useFilter();
  const chips = chipsOf(filter, useZone());
  const matching = useQuery(summaryQuery, filter).result?.transactions;
  const [editing, setEditing] = useState(false);
  const all = plural(whole.transactions, "transaction");
  return (
    <section class="filter-bar" aria-label="Filter">
      <button type="button" aria-haspopup="dialog" onClick={() => setEditing(true)}>
        <Icon name="filter" /> Filter
      </button>
      {chips.map((chip) => (
        <span key={chip.label} class="chip">
          <span class="muted">{chip.label}</span>
          <span class="chip-text" title={chip.text}>
            {chip.text}
          </span>
          <IconButton icon="close" label={`Remove the filter "${chip.label}"`} onClick={() => remove(chip)} />
        </span>
      ))}
      {chips.length > 1 && (
        <button type="button" class="quiet" onClick={() => navigate(NO_FILTER)}>
          Clear all
        </button>
      )}
      <span class="muted" role="status">
        {chips.length === 0 && `All ${all}`}
        {chips.length > 0 && matching !== undefined && `${formatCount(matching)} of ${all}`}
        {whole.partial && " that could be read"}
      </span>
      {chips.length > 0 && !!matching && <TakeBackLink mistake="filter" />}
      {(filter.startTime ?? filter.stopTime) !== undefined && !!matching && (
        <Link to={{ view: "workload", transaction: null }}>What is different here?</Link>
      )}
      {editing && (
        <Dialog title="Filter every view" onClose={() => setEditing(false)}>
          <FilterForm onDone={() => setEditing(false)} />
        </Dialog>
      )}
    </section>
  );
}
