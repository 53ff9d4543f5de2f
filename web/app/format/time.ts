import { MICROS_PER_SECOND } from "./numbers";

export type Zone = "utc" | "local";

export interface WallClock {
  date: string;
  time: string;
  zone: string;
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

function zoneName(minutesEast: number): string {
  if (minutesEast === 0) return "UTC";
  const minutes = Math.abs(minutesEast);
  const sign = minutesEast > 0 ? "+" : "-";
  return `UTC${sign}${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

export function wallClock(micros: number, zone: Zone): WallClock {
  const millis = Math.floor(micros / 1000);
  const minutesEast = zone === "utc" ? 0 : -new Date(millis).getTimezoneOffset();
  // A damaged header can hold a time that Date cannot: toJSON() then gives null instead of throwing.
  const iso = new Date(millis + minutesEast * 60_000).toJSON() as string | null;
  const [date = "unknown", time = ""] = iso?.split("T") ?? [];
  return { date, time: time.slice(0, 8), zone: zoneName(minutesEast) };
}

export function formatTime(micros: number, zone: Zone): string {
  const clock = wallClock(micros, zone);
  return `${clock.date} ${clock.time} ${clock.zone}`;
}

/** Date and time with the fraction of a second, if there is one, and without the zone. */
export function spellTime(micros: number, zone: Zone): string {
  const { date, time } = wallClock(micros, zone);
  const fraction = micros % MICROS_PER_SECOND;
  return fraction > 0 ? `${date} ${time}.${String(fraction).padStart(6, "0")}` : `${date} ${time}`;
}

export function formatTimeRange(start: number, end: number, zone: Zone): string {
  const from = wallClock(start, zone);
  const to = wallClock(end, zone);
  if (from.zone !== to.zone) return `${formatTime(start, zone)} – ${formatTime(end, zone)}`;
  const until = from.date === to.date ? to.time : `${to.date} ${to.time}`;
  return `${from.date} ${from.time} – ${until} ${to.zone}`;
}

/** The engine writes a time in UTC, alone or after "at". */
const ENGINE_TIME = /(?<=^|\bat )(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(\.\d+)? UTC/g;

export function inZone(text: string, zone: Zone): string {
  return text.replace(ENGINE_TIME, (_, date: string, time: string, fraction: string | undefined) => {
    const clock = wallClock(Date.parse(`${date}T${time}Z`) * 1000, zone);
    return `${clock.date} ${clock.time}${fraction ?? ""} ${clock.zone}`;
  });
}

export const ZONE_NAMES: Record<Zone, string> = { utc: "UTC", local: "local" };

/** As it is typed, with the offset if that is not UTC's. */
export function spellZonedTime(micros: number, zone: Zone): string {
  return `${spellTime(micros, zone)} ${wallClock(micros, zone).zone.slice("UTC".length)}`.trim();
}

const HAS_OWN_ZONE = /utc|gmt|\dz|[ t]\S*\d\s*[+-]\d|^\W*\d{10,}\W*$/i;
const DAY_MILLIS = 86_400_000;

/** The time that typed text means in this zone. `asUtc` is what the engine has read it as. */
export function typedTime(text: string, asUtc: number, zone: Zone): number {
  if (zone === "utc" || HAS_OWN_ZONE.test(text.trim())) return asUtc;
  const behindAt = (millis: number) => new Date(millis).getTimezoneOffset() * 60_000;
  const wall = Math.floor(asUtc / 1000);
  const offsets = new Set([behindAt(wall - DAY_MILLIS), behindAt(wall + DAY_MILLIS)]);
  const [offset, other] = [...offsets].filter((behind) => behindAt(wall + behind) === behind);
  if (offset === undefined || other !== undefined)
    throw new Error(
      "That time is skipped or comes twice, as the clocks change. Add its offset, such as +02:00",
    );
  return asUtc + offset * 1000;
}
