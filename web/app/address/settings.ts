import type { Changes } from "./fragment";

/** How one setting is read from the fragment. Text that does not parse gives the default. */
export interface Setting<T> {
  initial: T;
  parse(text: string): T | undefined;
}

export interface Amount extends Setting<number> {
  min: number;
  max: number;
  whole: boolean;
}

type Scalar = string | number | boolean;
export type Schema = Record<string, Setting<Scalar>>;
export type Values<S extends Schema> = { [Name in keyof S]: S[Name]["initial"] };

/** A link leaves out the initial value, so that must never change. The range is the engine's. */
export function amount(initial: number, { min, max }: { min: number; max: number }, whole = true): Amount {
  const parse = (text: string) => {
    const value = text.trim() === "" ? NaN : Number(text);
    return value >= min && value <= max && (!whole || Number.isInteger(value)) ? value : undefined;
  };
  return { initial, min, max, whole, parse };
}

/** One of the keys of `names`. */
export function choice<T extends string>(names: Record<T, unknown>, initial: NoInfer<T>): Setting<T> {
  return { initial, parse: (text) => (Object.hasOwn(names, text) ? (text as T) : undefined) };
}

export function flag(initial: boolean): Setting<boolean> {
  return { initial, parse: (text) => (/^(true|false)$/.test(text) ? text === "true" : undefined) };
}

export function freeText(initial: string): Setting<string> {
  return { initial, parse: (text) => text };
}

export function readSettings<S extends Schema>(
  address: URLSearchParams,
  prefix: string,
  schema: S,
): Values<S> {
  const entries = Object.entries(schema).map(([name, setting]) => {
    const text = address.get(`${prefix}.${name}`);
    return [name, (text === null ? undefined : setting.parse(text)) ?? setting.initial];
  });
  return Object.fromEntries(entries) as Values<S>;
}

/** Defaults are left out, which keeps addresses short. */
export function settingChanges<S extends Schema>(
  prefix: string,
  schema: S,
  values: Partial<Values<S>>,
): Changes {
  const changes: Changes = {};
  for (const [name, value] of Object.entries<Scalar | undefined>(values)) {
    changes[`${prefix}.${name}`] = value === schema[name]?.initial ? null : value;
  }
  return changes;
}
