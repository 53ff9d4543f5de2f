// The rules are those of `crates/text/src/format.rs`, and both are held against `tests/fixtures/figures.json`.
// One locale for every number, so that a figure pasted into an incident channel reads the same to all.
const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const significant = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

export const MICROS_PER_SECOND = 1_000_000;

export function formatCount(value: number): string {
  return grouped.format(value);
}

/** Three significant digits, but never fewer than the whole part has. */
export function formatDecimal(value: number): string {
  return Math.abs(value) >= 100 ? grouped.format(value) : significant.format(value);
}

export function formatCompact(value: number): string {
  return compact.format(value);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  let value = bytes;
  let unit = 0;
  while (Math.round(value) >= KIB && unit < BYTE_UNITS.length - 1) {
    value /= KIB;
    unit += 1;
  }
  return `${formatDecimal(value)} ${BYTE_UNITS[unit] ?? ""}`;
}

/** A size for an input: in the largest unit that loses nothing, so it parses back to itself. */
export function spellBytes(bytes: number): string {
  let value = bytes;
  let unit = 0;
  while (value > 0 && value % KIB === 0 && unit < BYTE_UNITS.length - 1) {
    value /= KIB;
    unit += 1;
  }
  return `${String(value)} ${BYTE_UNITS[unit] ?? ""}`;
}

/** Speeds of reading are decimal, as disks and networks quote them. */
export function formatSpeed(bytes: number, micros: number): string {
  return micros > 0 ? `${formatDecimal(bytes / micros)} MB/s` : "unknown";
}

export function formatShare(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  if (percent > 0 && percent < 0.1) return "<0.1%";
  if (percent > 99.9 && percent < 100) return ">99.9%";
  return `${percent.toFixed(Number.isInteger(percent) ? 0 : 1)}%`;
}

export function formatFactor(factor: number): string {
  return `${formatDecimal(factor)}×`;
}

export function formatDuration(micros: number): string {
  if (micros < 0) return `−${formatDuration(-micros)}`;
  if (micros === 0) return "0 s";
  if (micros < 999.5) return `${formatDecimal(micros)} µs`;
  if (micros < 999_500) return `${formatDecimal(micros / 1000)} ms`;
  const seconds = micros / MICROS_PER_SECOND;
  if (seconds < 59.95) return `${formatDecimal(seconds)} s`;
  if (seconds < 3599.5) return inTwoUnits(seconds, 60, "min", "s");
  if (seconds < 86_370) return inTwoUnits(seconds / 60, 60, "h", "min");
  return inTwoUnits(seconds / 3600, 24, "d", "h");
}

function inTwoUnits(smalls: number, perLarge: number, large: string, small: string): string {
  const total = Math.round(smalls);
  const head = `${formatCount(Math.floor(total / perLarge))} ${large}`;
  const rest = total % perLarge;
  return rest === 0 ? head : `${head} ${String(rest)} ${small}`;
}

/** Drops marks between thousands, and only those: "1,5" stays as it is and is refused. */
export function withoutSeparators(text: string): string {
  return text.trim().replace(/(?<=\d)[,_ ](?=\d{3}(?!\d))/g, "");
}

/** A count as the page shows one: `1.5M` is 1,500,000. Other text stays as it is. */
export function withoutSuffix(text: string): string {
  const [, digits, suffix = ""] = /^(\d+(?:\.\d+)?) ?([kmb])$/i.exec(withoutSeparators(text)) ?? [];
  if (digits === undefined) return withoutSeparators(text);
  return String(Number(`${digits}e${String(3 + 3 * "kmb".indexOf(suffix.toLowerCase()))}`));
}

export function parseWhole(text: string): number {
  const digits = withoutSeparators(text);
  if (!/^\d{1,15}$/.test(digits)) throw new Error(`"${text}" is not a whole number`);
  return Number(digits);
}

/** A length for a style attribute. */
export function pixels(value: number): string {
  return `${String(value)}px`;
}
