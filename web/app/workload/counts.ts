import { formatBytes, formatCount } from "../format/numbers";

/** A top list keeps a bounded number of keys, so a count can be too low. */
export function atLeast(count: number, exact: boolean): string {
  return `${exact ? "" : "≥ "}${formatCount(count)}`;
}

export function signedBytes(bytes: number): string {
  return `${bytes < 0 ? "−" : ""}${formatBytes(Math.abs(bytes))}`;
}
