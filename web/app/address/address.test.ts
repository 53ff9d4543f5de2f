import { expect, test } from "vitest";
import { filterChanges, readFilter } from "../filter/address";
import { changeFragment, parseFragment } from "./fragment";
import { amount, choice, flag, readSettings } from "./settings";

test("a filter survives the fragment, whatever its names hold", () => {
  const filter = {
    startTime: 1709208000000000,
    stopPosition: 5_000_000_000,
    includeGtids: "0-1-5,\n1-2-9",
    tables: ["a,b.c&d=e#f", "shop.é +%"],
    operations: ["insert", "ddl"],
    size: { metric: "rows", min: 0 },
  };
  expect(readFilter(parseFragment(changeFragment(new URLSearchParams(), filterChanges(filter))))).toEqual(
    filter,
  );
});

test("a fragment of version 1 keeps its meaning", () => {
  const address = parseFragment(
    "#v=1&database=shop&table=shop.a&sizeIn=uncompressedBytes&maxSize=10&stopTime=7",
  );
  expect(readFilter(address)).toEqual({
    databases: ["shop"],
    tables: ["shop.a"],
    size: { metric: "uncompressedBytes", max: 10 },
    stopTime: 7,
  });
});

test("another version, and values that make no sense, are not read", () => {
  expect(readFilter(parseFragment("#v=2&table=a"))).toEqual({});
  expect(readFilter(parseFragment("#v=1&startTime=soon&minSize=-1&operation=constructor"))).toEqual({});
  const schema = {
    workers: amount(4, { min: 1, max: 64 }),
    policy: choice({ heap: 1, scan: 1 }, "heap"),
    streaming: flag(false),
  };
  const address = parseFragment("#v=1&m.workers=65&m.policy=toString&m.streaming=true");
  expect(readSettings(address, "m", schema)).toEqual({ workers: 4, policy: "heap", streaming: true });
});
