/** Spoils one part of a sound call at a time. Every such call must be refused, with the name of that part. */

import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { built, collect, fixturePath, SAMPLE, serverAnswers } from "./fixtures.ts";

const { open, prewarm, decode, createDecoder, BinlogError } = built;
const SPOILS_PER_PART = 6;

const log = await open(SAMPLE, { workers: 2 });
afterAll(() => log.close());

const gtid = serverAnswers("sample").transactions[43].gtid;
const filter = {
  startTime: 1,
  stopTime: 2 ** 51,
  startPosition: 4,
  stopPosition: 2 ** 40,
  includeGtids: gtid,
  excludeGtids: gtid.replace(/\d+$/, "1"),
  databases: ["shop"],
  tables: (await log.summary()).tables.map(({ name }) => name),
  operations: ["insert", "update", "delete"],
  size: { metric: "rows", min: 1, max: 1000 },
  serverId: 1,
  transaction: 43,
  fromTransaction: 1,
};
const page = { start: 0, count: 5 };
const order = { sort: "bytes", descending: true };
const search = { value: "7", column: "id", key: false, contains: false };
const query = { search, keys: [["7"]], where: "id > 0" };
const exported = { format: "undoSql", filter, ...query, batch: true, packetBytes: 4096, statements: false };
const [{ after }] = await collect(log.rows({ transaction: 43, tables: ["stock"] }));
const stocked = after.product_id;
const repaired = {
  filter: { ...filter, tables: ["stock"] },
  search: { ...search, value: stocked, column: "product_id" },
  keys: [[stocked]],
  where: "on_hand IS NOT NULL",
  additive: ["shop.stock.on_hand"],
  overwrite: ["shop.orders.status"],
  leave: ["shop.orders.total"],
  only: ["shop.stock.on_hand"],
  chunkRows: 10,
  listMoved: false,
  ...page,
};
const buffer = {
  memory: 4096,
  streaming: false,
  policies: ["heap"],
  goodEnoughShare: 0.5,
  batchShare: 0.5,
  limits: [8192],
  curve: 2,
  record: true,
  evictionCount: 1,
  firstEviction: 0,
};
const reordered = {
  ...buffer,
  filter,
  interleaving: "clients",
  clients: 2,
  subtransactions: "row",
  cost: "binlog",
};
const amounts = [{ schema: "shop", name: "t", count: 1, bytes: 9 }];
const activity = {
  spanMicros: 9,
  tables: amounts,
  operations: amounts,
  statements: amounts,
  hasAllStatements: true,
  sizes: amounts,
};
const costs = { rowMicros: 0.5, fsyncMicros: 0.5 };
const replica = {
  filter,
  settings: { ...costs, workers: 2, preserveCommitOrder: false },
  tableRows: [{ table: "product_views", rows: 9 }],
  scanRowMicros: 0.5,
  writeSets: true,
};
const options = { signal: new AbortController().signal, onProgress: () => undefined };
const streamOptions = { ...options, reuseBuffers: false };
const bytes = readFileSync(SAMPLE).subarray(0, 2000);

/** The arguments of each call, with every field. A field that may have a fraction has one. */
const METHODS = {
  workload: [filter, options],
  compare: [{ before: activity, after: activity }],
  summary: [filter],
  transactions: [filter, options],
  list: [{ filter, ...order, ...page, statements: true }, options],
  locate: [{ target: gtid, filter, ...order }],
  timeline: [{ filter, buckets: 3 }],
  sizes: [{ filter, metric: "rows", buckets: 3 }],
  ddl: [{ filter, ...page }],
  events: [{ transaction: 43, ...page }, options],
  event: [{ transaction: 43, index: 1 }, options],
  rows: [filter, options],
  rowPage: [{ transaction: 43, filter, ...page, cellBytes: 10 }, options],
  search: [{ ...query, filter, start: 1, limit: 5, history: true, asOf: 1 }, options],
  countRows: [{ ...query, filter, by: "id", ...page }, options],
  rowTables: [filter],
  parquetFiles: [{ ...query, filter, columns: ["id"] }, options],
  export: [exported, streamOptions],
  checkExport: [{ ...exported, format: "rowsCsv", columns: ["id"], changedOnly: true }, options],
  repair: [{ ...repaired, overwriteRows: [`shop.stock:${stocked}`] }, streamOptions],
  planRepair: [{ ...repaired, leaveRows: [`shop.stock:${stocked}`] }, options],
  mysqlbinlogCommand: [{ transaction: 43 }],
  reorder: [reordered, options],
  reorderScenario: [10, buffer, options],
  reorderTrace: [readFileSync(fixturePath("reorder-many-subs.jsonl")), buffer, options],
  exportTrace: [reordered, streamOptions],
  groupCommit: [{ filter, settings: { fsyncMicros: 0.5, gapMicros: 10 } }, options],
  binlogCache: [{ filter, settings: { cacheBytes: 8192 } }, options],
  parallelApply: [replica, options],
  fitReplica: [replica, options],
  explainError: [{ text: `Worker 1 failed executing transaction '${gtid}'` }, options],
  batchedApply: [
    {
      filter,
      settings: {
        ...costs,
        roundTripMicros: 0.5,
        statementMicros: 0.5,
        batchBytes: 9,
        packetBytes: 9,
        relayBytes: 9,
        relayPackets: 9,
      },
    },
    options,
  ],
  payloadMemory: [{ filter, settings: { thresholdBytes: 9, windowBytes: 9 } }, options],
  stagedPipeline: [
    {
      filter,
      settings: {
        threads: 2,
        ringSlots: 4,
        storeEntries: 9,
        storeBytes: 9000,
        eventMicros: 0.5,
        receiveBytesPerSecond: 9.5,
        inflateBytesPerSecond: 9.5,
        parseBytesPerSecond: 9.5,
        sinkBytesPerSecond: 9.5,
      },
    },
    options,
  ],
  cdc: [{ filter, reader: "vitess" }, options],
  replicaLag: [{ filter }, options],
  xa: [{ filter, ...page }],
  gtidGaps: [{ filter }],
  compareEngine: [{ executed: gtid }],
  restorePoint: [{ before: gtid }],
  setSchema: [Buffer.from("CREATE TABLE shop.other (id INT);"), { ...options, schemaTime: "before" }],
  extend: [readFileSync(SAMPLE), options],
  mapDatabase: ["shop", "shop"],
  schemaFit: [],
  databases: [],
  parseSize: ["1M"],
  parseTime: ["2024-02-29"],
  fileEnds: [],
  profile: [],
};
const decoding = { events: true, rows: true, name: "a name" };
const CALLS = [
  ...Object.entries(METHODS).map(([name, sound]) => [name, (...given) => log[name](...given), sound]),
  [
    "open",
    async (...given) => (await open(...given)).close(),
    [bytes, { ...options, workers: 2, schemaTime: "after" }],
  ],
  ["createDecoder", async (given) => (await createDecoder(given)).close(), [decoding]],
  ["decode", decode, [[bytes], { ...decoding, signal: options.signal }]],
];

/** Waits for a call of any kind to its end. */
async function finish(call, given) {
  const result = await call(...given);
  return result?.[Symbol.asyncIterator] ? collect(result) : result;
}

function seeded(seed) {
  return (choices) => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return choices[Math.floor((seed / 2 ** 32) * choices.length)];
  };
}

const isObject = (value) => value?.constructor === Object;
const CHOICES =
  /^(format|sort|metric|operations|policies|interleaving|subtransactions|cost|reader|schemaTime)$/;

function wrongValues(name, sound) {
  const others = [NaN, Infinity, 5n, Symbol("s"), new Date(0), new Map(), /x/];
  if (typeof sound === "number")
    return [...others, -1, 2 ** 60, String(sound), true, [sound], {}, ...(sound % 1 ? [] : [sound + 0.5])];
  if (typeof sound === "string")
    return [...others, 7, true, [sound], {}, ...(CHOICES.test(name) ? [sound.toUpperCase(), ""] : [])];
  if (typeof sound === "boolean") return [...others, "true", 1, 0, [], {}];
  if (Array.isArray(sound)) return [7, true, {}, NaN, sound[0] instanceof Uint8Array ? "text" : sound[0]];
  if (isObject(sound)) return [...others, 7, "text", true, [], [sound], Object.values(sound)];
  return [7, true, {}, NaN, new Date(0)];
}

/** Copies of `sound` with one fault each, and the name that the refusal must have. */
function* spoiled(sound, name, pick) {
  yield [null, name];
  for (let left = SPOILS_PER_PART; left > 0; left--) yield [pick(wrongValues(name, sound)), name];
  if (Array.isArray(sound)) for (const [item, named] of spoiled(sound[0], name, pick)) yield [[item], named];
  if (!isObject(sound)) return;
  for (const [key, value] of Object.entries(sound)) {
    const snakeCase = key.replace(/[A-Z]/, (capital) => `_${capital.toLowerCase()}`);
    const typo = pick(
      [key.slice(0, -1), `${key}s`, key.toUpperCase(), snakeCase].filter((it) => !(it in sound)),
    );
    yield [{ ...sound, [key]: undefined, [typo]: value }, typo];
    for (const [wrong, named] of spoiled(value, key, pick)) yield [{ ...sound, [key]: wrong }, named];
  }
}

async function refusalOf(call, given) {
  const error = await finish(call, given).then(
    () => "an answer",
    (error) => error,
  );
  return error instanceof BinlogError && error.code === "badRequest" ? error.message : { unrefused: error };
}

test("every call is among those tried", () => {
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(log));
  expect(methods.filter((name) => !Object.hasOwn(METHODS, name))).toEqual(["constructor", "follow", "close"]);
});

describe.each(CALLS)("%s", (name, call, sound) => {
  test("answers the sound call, and refuses each spoiled one by name", async () => {
    await finish(call, sound);
    const pick = seeded(name.length);
    for (const [at, argument] of sound.entries()) {
      for (const [wrong, named] of spoiled(argument, "", pick)) {
        expect([wrong, await refusalOf(call, sound.with(at, wrong))]).toEqual([
          wrong,
          expect.stringContaining(named),
        ]);
      }
    }
  });
});

test.each([
  ["the request", () => log.export()],
  ["interval", () => log.follow({ interval: 1 }).next()],
  ["intervalMillis", () => log.follow({ intervalMillis: "1" }).next()],
  ["executed", () => log.compareEngine({})],
  ["before", () => log.restorePoint({})],
  ["target", () => log.locate({})],
  ["transaction", () => log.events({})],
  ["search", () => log.search({})],
  ["undo", () => log.export({ format: "replaySql", undo: true })],
  ["search", () => log.export({ format: "binlog", search })],
  ["countBy", () => log.export({ format: "undoSql", countBy: "id" })],
  ["asOf", () => log.search({ search, asOf: 1 })],
  ["LOWER()", () => log.search({ where: "LOWER(name) = 'a'" })],
  ["filter.size.minimum", () => log.export({ format: "undoSql", filter: { size: { minimum: 1 } } })],
  ["filter", () => log.reorderScenario(10, { filter })],
  ["settings.workers", () => log.parallelApply({ settings: { workers: 1025 } })],
  ["workers", () => open(SAMPLE, { workers: 65 })],
  ["URL", () => open(new URL("https://example.com/binlog.000001"))],
  ["https://", () => open("https://example.com/binlog.000001")],
  ["wasm", () => prewarm({ wasm: "engine.wasm" })],
])("a missing or misplaced part is named: %s", async (named, call) => {
  expect(await refusalOf(call, [])).toEqual(expect.stringContaining(named));
});

test("an undefined field is absent", async () => {
  expect(await log.summary({ includeGtids: undefined, size: undefined })).toEqual(await log.summary());
});
