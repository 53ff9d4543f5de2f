import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Amount, Schema, Values } from "../address/settings";
import type { Update } from "../address/use-settings";
import { formatBytes, formatDecimal, spellBytes, withoutSuffix } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Fault } from "./notice";

interface Controlled<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

/** Gives the props that tie a field to a setting. */
export function bind<S extends Schema>(schema: S, values: Values<S>, update: Update<S>) {
  return <Name extends keyof S>(name: Name) => ({
    range: schema[name],
    value: values[name],
    onChange: (value: Values<S>[Name]) => update({ [name]: value } as Partial<Values<S>>),
  });
}

export function TextField({ label, value, example, onChange }: Controlled<string> & { example: string }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        value={value}
        placeholder={example}
        spellcheck={false}
        autocomplete="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}

export function Fields({ children }: { children: ComponentChildren }) {
  return <div class="fields">{children}</div>;
}

interface TypedFieldProps {
  label: string;
  text: string;
  unit?: string;
  /** Throws, with a message for the user, if the text is not a value. */
  commit: (text: string) => void | Promise<void>;
}

/** A value that takes effect on Enter or on leaving the field, so that no model runs per keystroke. */
function TypedField({ label, text, unit, commit }: TypedFieldProps) {
  const id = useId();
  const [draft, setDraft] = useState(text);
  const [fault, setFault] = useState<unknown>(null);
  useLayoutEffect(() => {
    setDraft(text);
    setFault(null);
  }, [text]);
  const submit = async (typed: string) => {
    try {
      await commit(typed);
      setFault(null);
    } catch (error) {
      setFault(error);
    }
  };
  return (
    <div class="field typed">
      <label for={id}>{unit ? `${label} (${unit})` : label}</label>
      <input
        id={id}
        type="text"
        value={draft}
        spellcheck={false}
        autocomplete="off"
        aria-invalid={fault !== null}
        onInput={(event) => {
          setDraft(event.currentTarget.value);
        }}
        onChange={(event) => void submit(event.currentTarget.value)}
      />
      {fault !== null && <Fault error={fault} />}
    </div>
  );
}

type AmountProps = Controlled<number> & { range: Amount };

export function NumberField({ label, value, range, unit, onChange }: AmountProps & { unit?: string }) {
  const commit = (text: string) => {
    const parsed = range.parse(withoutSuffix(text));
    if (parsed === undefined) {
      const kind = range.whole ? "a whole number" : "a number";
      throw new Error(`Give ${kind} from ${formatDecimal(range.min)} to ${formatDecimal(range.max)}`);
    }
    onChange(parsed);
  };
  return <TypedField label={label} text={String(value)} unit={unit} commit={commit} />;
}

export function SizeField({ label, value, range, onChange }: AmountProps) {
  const { log } = useOpened();
  const commit = async (text: string) => {
    const bytes = await log.parseSize(text);
    if (bytes < range.min || bytes > range.max) {
      throw new Error(`Give a size from ${formatBytes(range.min)} to ${formatBytes(range.max)}`);
    }
    onChange(bytes);
  };
  return <TypedField label={label} text={spellBytes(value)} commit={commit} />;
}

type ChoiceProps<T extends string> = Controlled<T> & { names: Partial<Record<NoInfer<T>, string>> };

export function entriesOf<R extends object>(record: R) {
  return Object.entries(record) as [keyof R & string, Required<R>[keyof R]][];
}

export function SelectField<T extends string>({ label, value, names, onChange }: ChoiceProps<T>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        onChange={(event) => {
          onChange(event.currentTarget.value as T);
        }}
      >
        {entriesOf(names).map(([key, name]) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

export function CheckField({ label, value, onChange }: Controlled<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => {
          onChange(event.currentTarget.checked);
        }}
      />
      {label}
    </label>
  );
}

export function Segmented<T extends string>({ label, value, names, onChange }: ChoiceProps<T>) {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {entriesOf(names).map(([key, name]) => (
        <button
          key={key}
          type="button"
          aria-pressed={key === value}
          onClick={() => {
            onChange(key);
          }}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
