import { expect, test } from "vitest";
import figures from "../../../tests/fixtures/figures.json";
import {
  formatBytes,
  formatCount,
  formatDecimal,
  formatDuration,
  formatShare,
  parseWhole,
  spellBytes,
  withoutSuffix,
} from "./numbers";
import { formatTimeRange, spellTime } from "./time";

test.each([
  ["count", formatCount],
  ["decimal", formatDecimal],
  ["bytes", formatBytes],
  ["duration", formatDuration],
  ["shareOfMillion", (value) => formatShare(value, 1e6)],
])("a %s reads as in the command", (name, format) => {
  for (const [value, text] of Object.entries(figures[name])) expect(format(Number(value))).toBe(text);
});

test("a size in a field loses nothing", () => {
  expect([0, 65536, 65537, 3 * 2 ** 29].map(spellBytes)).toEqual(["0 B", "64 KiB", "65537 B", "1536 MiB"]);
});

test("a negative duration has a minus", () => expect(formatDuration(-1500)).toBe("−1.5 ms"));

test("a typed count is decimal", () => {
  expect(["1M", "1.1k", "2 b", "1,000K", "12", "1MB"].map(withoutSuffix).join()).toBe(
    "1000000,1100,2000000000,1000000,12,1MB",
  );
});

test("whole numbers may have marks between thousands, but no fraction", () => {
  expect(["1,234,567", " 1 234 567 ", "1234567"].map(parseWhole)).toEqual([1234567, 1234567, 1234567]);
  for (const text of ["1,5", "1.5", "-1", ""]) expect(() => parseWhole(text)).toThrow("not a whole number");
});

test("times name their zone and keep their fraction", () => {
  const noon = Date.UTC(2024, 1, 29, 12) * 1000;
  expect(spellTime(noon + 42, "utc")).toBe("2024-02-29 12:00:00.000042");
  expect(formatTimeRange(noon, noon + 5e6, "utc")).toBe("2024-02-29 12:00:00 – 12:00:05 UTC");
  expect(formatTimeRange(noon, noon + 43_200e6, "utc")).toBe("2024-02-29 12:00:00 – 2024-03-01 00:00:00 UTC");
});
