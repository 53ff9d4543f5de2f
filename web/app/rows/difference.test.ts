import { expect, test } from "vitest";
import { differenceOf } from "./difference";

test.each([
  ["paid", "paid", 4, 0],
  ["a-1-z", "a-22-z", 2, 2],
  ["aa", "aaa", 2, 0],
  ["x😀y", "x😁y", 1, 1],
  ["\u{1F600}", "\u{1FA00}", 0, 0],
])("%s and %s", (before, after, start, sharedEnd) => {
  expect(differenceOf(before, after)).toEqual({ start, sharedEnd });
});
