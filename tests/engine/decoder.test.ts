import { createReadStream, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { built, collect, fixturePath, SAMPLE, serverAnswers } from "./fixtures.ts";

const { createDecoder, decode, open } = built;

test("a stream gives the server's transactions", async () => {
  const items = await collect(decode(createReadStream(SAMPLE, { highWaterMark: 3333 })));
  const expected = serverAnswers("sample").transactions;
  expect(items).toMatchObject(expected.map((transaction) => ({ type: "transaction", transaction })));
});

test("rows and events are those of the opened file", async () => {
  const path = fixturePath("mysql84-boundaries.binlog");
  const items = await collect(decode(new Blob([readFileSync(path)]).stream(), { rows: true, events: true }));
  const log = await open(path);
  const [rows, summary] = [await collect(log.rows()), await log.summary()];
  await log.close();
  const streamed = items.flatMap((item) => (item.type === "row" ? [item.row] : []));
  // A stream cannot know that a later ROLLBACK TO undoes a row.
  expect(streamed).toEqual(rows.map((row) => ({ ...row, file: "stream", rolledBack: undefined })));
  const events = summary.eventTypes.reduce((sum, { count }) => sum + count, 0);
  expect(items.filter((item) => item.type === "event")).toHaveLength(events);
});

test("input is read only as items are taken, also inside one payload", async () => {
  const bytes = readFileSync(fixturePath("mysql84-large-payload.binlog"));
  const largest = serverAnswers("mysql84-large-payload").transactions.reduce((a, b) =>
    b.bytes > a.bytes ? b : a,
  );
  let read = 0;
  function* chunks() {
    while (read < bytes.length) yield bytes.subarray(read, (read += 1000));
  }
  for await (const item of decode(chunks(), { rows: true })) {
    if (item.type === "row" && item.row.gtid === largest.gtid) break;
  }
  expect(read).toBeGreaterThan(largest.offset);
  expect(read).toBeLessThan(largest.offset + largest.bytes * 0.75);
});

test("damage voids one transaction, and items left untaken are not lost", async () => {
  const bytes = readFileSync(fixturePath("mysql84-boundaries.binlog"));
  const expected = serverAnswers("mysql84-boundaries").transactions;
  const [victim] = expected.splice(5, 1);
  const offset = victim?.offset ?? 0;
  bytes.writeUInt8(bytes.readUInt8(offset + 30) ^ 1, offset + 30);

  const decoder = await createDecoder();
  const [first] = decoder.push(bytes.subarray(0, 3000));
  decoder.push(bytes.subarray(3000));
  const items = [first, ...decoder.finish()];
  decoder.close();
  expect(items.splice(5, 1)).toMatchObject([{ type: "damage", error: { code: "checksumMismatch", offset } }]);
  expect(items).toMatchObject(expected.map((transaction) => ({ transaction })));
  expect(() => [...decoder.finish()]).toThrow("closed");
});
