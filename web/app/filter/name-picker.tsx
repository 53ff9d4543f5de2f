import { useMemo, useState } from "preact/hooks";
import { formatCount } from "../format/numbers";
import { CheckField } from "../ui/fields";
import { MOST_SHOWN, namesWith } from "../ui/name-field";

interface NamePickerProps {
  label: string;
  names: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function toggled<T>(items: T[], item: T, on: boolean): T[] {
  return on ? [...items, item] : items.filter((other) => other !== item);
}

/** Names are ticked, not typed: they can hold commas, dots and spaces. */
export function NamePicker({ label, names, chosen, onChange }: NamePickerProps) {
  const [search, setSearch] = useState("");
  const [chosenAtFirst] = useState(chosen);
  const matching = useMemo(
    () => namesWith(search, [...new Set([...chosenAtFirst, ...names])]),
    [search, names],
  );
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <input
        type="search"
        aria-label={`Find among ${label.toLowerCase()}`}
        placeholder="Find"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="name-list">
        {matching.slice(0, MOST_SHOWN).map((name) => (
          <CheckField
            key={name}
            label={name}
            value={chosen.includes(name)}
            onChange={(on) => onChange(toggled(chosen, name, on))}
          />
        ))}
        {matching.length > MOST_SHOWN && (
          <span class="muted">and {formatCount(matching.length - MOST_SHOWN)} more</span>
        )}
        {matching.length === 0 && <span class="muted">None</span>}
      </div>
    </fieldset>
  );
}
