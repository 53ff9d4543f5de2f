import { expect, test } from "vitest";
import { built, collect, fixturePath, SAMPLE } from "./fixtures.ts";

const LOGS = [
  SAMPLE,
  ...["reorder-rollbacks.binlog", "mysql84-values-zstd.binlog", "sets/mysql84-xa"].map(fixturePath),
];
const FILTERS_PER_LOG = 12;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const changesOf = ({ inserted, updated, deleted }) => inserted + updated + deleted;

test.each(LOGS.map((path, at) => [at, path]))(
  "under random filters, totals, breakdowns and files agree: log %i",
  async (seed, path) => {
    const below = (count) =>
      Math.floor(((seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32) * count);
    const some = (items) => (below(2) ? undefined : [items[below(items.length)], items[below(items.length)]]);
    const log = await built.open(path);
    const whole = await log.summary();
    const text = (request) => new Response(log.export(request)).text();
    let rowsSeen = 0;
    for (let round = 0; round < FILTERS_PER_LOG; round++) {
      const filter = {
        tables: some(whole.tables.map(({ name }) => name)),
        operations: some(["insert", "update", "delete"]),
        startTime: below(2) ? undefined : whole.startTime + below(whole.endTime - whole.startTime),
        size: below(3) ? undefined : { metric: "rows", min: below(4) },
      };
      const { transactions, matchingRows, tables } = await log.summary(filter);
      const rows = await collect(log.rows(filter));
      rowsSeen += rows.length;
      expect([sum(tables.map(changesOf)), rows.length], JSON.stringify(filter)).toEqual([
        matchingRows,
        matchingRows,
      ]);
      for (const { name, updated } of tables)
        expect(rows.filter((row) => row.table === name && row.before && row.after)).toHaveLength(updated);
      expect((await text({ format: "transactionsJson", filter })).split("\n")).toHaveLength(transactions + 1);
      expect([(await log.list({ filter })).total, (await log.sizes({ filter })).count]).toEqual([
        transactions,
        transactions,
      ]);

      const undo = { format: "undoSql", filter };
      const check = await log.checkExport(undo).catch((error) => void expect(error.code).toBe("sqlRefused"));
      if (check)
        expect((await text(undo)).match(/^(INSERT|UPDATE|DELETE) /gm) ?? []).toHaveLength(check.rows);
    }
    expect(rowsSeen).toBeGreaterThan(0);
    await log.close();
  },
);
