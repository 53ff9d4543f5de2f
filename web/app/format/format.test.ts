import { expect, test } from "vitest";
import { formatBytes, formatDuration, formatShare, parseWhole, spellBytes } from "./numbers";
import { formatTimeRange, spellTime } from "./time";

test.each([
  [0, "0 B"],
  [1023, "1,023 B"],
  [1536, "1.5 KiB"],
  [2 ** 20 - 1, "1 MiB"],
  [5 * 2 ** 40, "5 TiB"],
])("%d bytes read as %s", (bytes, text) => expect(formatBytes(bytes)).toBe(text));

test("a size in a field loses nothing", () => {
  expect([0, 65536, 65537, 3 * 2 ** 29].map(spellBytes)).toEqual(["0 B", "64 KiB", "65537 B", "1536 MiB"]);
});

test.each([
  [999, "999 µs"],
  [999_999, "1 s"],
  [59_990_000, "1 min"],
  [125e6, "2 min 5 s"],
  [3_599_900_000, "1 h"],
  [90_000e6, "1 d 1 h"],
  [-1500, "−1.5 ms"],
])("%d microseconds read as %s", (micros, text) => expect(formatDuration(micros)).toBe(text));

test("a share is never rounded to none or all", () => {
  expect([0, 1, 99_999, 100_000].map((part) => formatShare(part, 100_000))).toEqual([
    "0%",
    "<0.1%",
    ">99.9%",
    "100%",
  ]);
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
