import { useMemo, useState } from "preact/hooks";
import { formatCount } from "../format/numbers";
import { SelectField, TextField } from "./fields";

export const MOST_SHOWN = 100;

export function namesWith(search: string, names: string[]): string[] {
  const sought = search.trim().toLowerCase();
  return sought === "" ? names : names.filter((name) => name.toLowerCase().includes(sought));
}

interface NameFieldProps {
  label: string;
  /** What the empty name stands for. */
  none: string;
  names: string[];
  value: string;
  onChange: (name: string) => void;
}

/** Chooses one name or none. Among many, it offers those that a search finds. */
export function NameField({ label, none, names, value, onChange }: NameFieldProps) {
  const [search, setSearch] = useState("");
  const matching = useMemo(() => namesWith(search, names), [search, names]);
  const shown = [value, ...matching.slice(0, MOST_SHOWN)].filter((name) => name !== "").sort();
  return (
    <>
      {names.length > MOST_SHOWN && (
        <TextField
          label={`Find among ${formatCount(names.length)} names`}
          example="Part of a name"
          value={search}
          onChange={setSearch}
        />
      )}
      <SelectField
        label={label}
        names={Object.fromEntries([["", none], ...shown.map((name) => [name, name] as const)])}
        value={value}
        onChange={onChange}
      />
    </>
  );
}
