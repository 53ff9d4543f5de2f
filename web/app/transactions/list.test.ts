import { expect, test, vi } from "vitest";
import { Pages } from "./pages";
import { Scrolling } from "./scrolling";

test("ten million rows fit a scrollbar that reaches both ends", () => {
  const scrolling = new Scrolling(10_000_000, 32, 650);
  expect(scrolling.contentPixels).toBeLessThan(17_000_000);
  expect(scrolling.rowsAt(scrolling.topAt(0))[0]).toBe(0);
  expect(scrolling.rowsAt(scrolling.topAt(scrolling.contentPixels - 650.5)).at(-1)).toBe(9_999_999);
  for (const row of [0, 25, 1_234_567, 9_999_999]) {
    expect(scrolling.rowsAt(scrolling.revealing(row, 3))).toContain(row);
  }
});

test("a short list scrolls pixel for pixel, or not at all", () => {
  expect(new Scrolling(100, 32, 640).topAt(48)).toBeCloseTo(1.5);
  const fitting = new Scrolling(3, 32, 640);
  expect(fitting.rowsAt(fitting.topAt(0))).toEqual([0, 1, 2]);
});

test("pages scrolled past while one loads are never asked for", async () => {
  const starts = [];
  const load = async (start, count) => {
    starts.push(start);
    return { total: 1e7, transactions: Array.from({ length: count }, (_, index) => ({ id: start + index })) };
  };
  const pages = new Pages(load, () => {});
  for (const row of [0, 5000, 70_000, 9_999_999]) pages.want([row]);
  await vi.waitFor(() => expect(pages.at(9_999_999)).toEqual({ id: 9_999_999 }));
  expect(starts).toEqual([0, 9_999_900]);
});
