import { withoutSeparators } from "../format/numbers";

/** Raised only when a name changes its meaning; new names need no new version. */
const VERSION = "1";

export type Value = string | number | boolean | readonly string[] | null | undefined;
/** New values by name. Null, undefined or an empty list removes the name. */
export type Changes = Record<string, Value>;

/** Of a fragment of another version only the version is kept, as its names could mean something else. */
export function parseFragment(fragment: string): URLSearchParams {
  const address = new URLSearchParams(fragment.replace(/^#/, ""));
  const version = address.get("v") ?? VERSION;
  if (version !== VERSION) return new URLSearchParams({ version });
  address.delete("v");
  return address;
}

export function changeFragment(address: URLSearchParams, changes: Changes): string {
  const next = new URLSearchParams([["v", VERSION], ...address]);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    if (value === null || value === undefined) continue;
    const items = typeof value === "object" ? value : [String(value)];
    for (const item of items) next.append(name, item);
  }
  return `#${next.toString()}`;
}

/** A whole number that is not negative, or undefined for anything else. */
export function readWhole(address: URLSearchParams, name: string): number | undefined {
  const text = withoutSeparators(address.get(name) ?? "");
  return /^\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
}
