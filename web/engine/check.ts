/** Refuses the arguments that the engine would never get to see. It checks the rest itself. */

import { BinlogError, failure } from "./error.ts";
import { MAX_WORKERS } from "./generated/registry.ts";

/** No request is nested this deep, so one that is contains itself. */
const MOST_DEPTH = 8;

/** `Object`, `Array`, `Date`, `Blob` and so on, also for a value from another realm. */
export const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

export function refuse(name: string, value: unknown, expected: string): never {
  const isPlain = typeof value !== "function" && (typeof value !== "object" || value === null);
  const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 100)) : isPlain && String(value);
  const message = `${name} cannot be ${shown || `of the type ${kindOf(value)}`}`;
  throw new BinlogError(failure("badRequest", message, `Give ${expected}.`));
}

/** An object's fields, with inherited ones and getters, which JSON would leave out. Undefined is absent. */
function fieldsOf(object: object): [string, unknown][] {
  const names = new Set(Object.keys(object));
  for (let owner = object; Object.getPrototypeOf(owner); owner = Object.getPrototypeOf(owner) as object) {
    for (const [name, { get, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
      if (get ?? enumerable) names.add(name);
  }
  return [...names]
    .map((name): [string, unknown] => [name, Reflect.get(object, name)])
    .filter(([, value]) => value !== undefined);
}

/** A copy that JSON holds exactly. JSON itself would turn NaN into null, a Set into {} and a Date into text. */
export function asJson(value: unknown, path = "", depth = 0): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
    return value;
  const inner = (item: unknown, place: string) => asJson(item, place.replace(/^\./, ""), depth + 1);
  if (depth < MOST_DEPTH && Array.isArray(value))
    return Array.from(value, (item, at) => inner(item, `${path}[${String(at)}]`));
  if (depth < MOST_DEPTH && kindOf(value) === "Object")
    return Object.fromEntries(
      fieldsOf(value as object).map(([key, item]) => [key, inner(item, `${path}.${key}`)]),
    );
  return refuse(path || "the request", value, "what the package's types say");
}

type Rule = [passes: (value: unknown) => boolean, expected: string];

const ofKind = (expected: string, ...kinds: string[]): Rule => [
  (value) => kinds.includes(kindOf(value)),
  expected,
];
const FLAG = ofKind("true or false", "Boolean");
const LOCATION = ofKind("a string or a URL", "String", "URL");

const OPTIONS = {
  signal: ofKind("an AbortSignal", "AbortSignal"),
  onProgress: [(value) => typeof value === "function", "a function"],
  reuseBuffers: FLAG,
  background: FLAG,
  wasmUrl: LOCATION,
  workerUrl: LOCATION,
  parquetWasmUrl: LOCATION,
  workers: [
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_WORKERS,
    `a whole number from 1 to ${String(MAX_WORKERS)}`,
  ],
  schema: [(value) => value !== null, "the dump"],
  keyring: [(value) => value !== null, "the key file"],
  intervalMillis: [
    (value) => typeof value === "number" && value >= 1 && value <= 2 ** 31 - 1,
    "a number of milliseconds from 1 on",
  ],
  keyringPassphrase: ofKind("a string, bytes or a Blob", "String", "Uint8Array", "Blob", "File"),
  schemaTime: [(value) => value === "before" || value === "after", "before or after"],
  events: FLAG,
  rows: FLAG,
  name: ofKind("a string", "String"),
} satisfies Record<string, Rule>;

export function checkOptions(options: unknown, known: (keyof typeof OPTIONS)[]): void {
  if (kindOf(options) !== "Object") refuse("the options", options, "an object");
  for (const [name, value] of fieldsOf(options as object)) {
    const option = known.find((option) => option === name);
    if (!option) {
      const remedy = `The options are ${known.join(", ")}.`;
      throw new BinlogError(failure("badRequest", `${name} is not a known option`, remedy));
    }
    const [passes, expected] = OPTIONS[option];
    if (!passes(value)) refuse(name, value, expected);
  }
}
