import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Debezium } from "../peers/debezium.ts";
import { HAZARDS, recordHazard } from "../peers/hazards.ts";
import { ORDERS, WORKLOADS } from "../peers/workloads.ts";
import { binlogscopeJson, binlogscopeLines, MySql, sourceOptions } from "./harness/index.ts";

let server, running;
beforeAll(async () => void (server = await MySql.start("mysql84", await sourceOptions())));
afterAll(() => (running?.stop(), server.stop()));

/** Runs a script, and gives what Debezium sent and what we say that it would. */
async function compare(script, ...options) {
  if (options.length > 0) running = void running?.stop();
  const debezium = (running ??= await Debezium.start(server, ...options));
  const chosen = await recordHazard(server, script, () => debezium.drain());
  const { messages, isRunning } = await debezium.drain();
  if (!isRunning || options.length > 0) running = void debezium.stop();
  const { result } = await binlogscopeJson("cdc", ...chosen);
  const said = result.lines.map(({ code, effect }) => `${code} ${effect}`);
  return { debezium, chosen, messages, sent: isRunning ? messages.map(brief) : "stopped", said, ...result };
}

function brief({ topic, key, value }) {
  return [
    topic.split(".").at(-1),
    JSON.parse(value)?.payload.op ?? "tombstone",
    ...Object.values(JSON.parse(key)?.payload ?? {}),
  ].join(" ");
}

const CASES = {
  none: [["t c 3", "t u 1", "t d 3", "t tombstone 3"], ["cascade skips"]],
  statementFormat: [[], ["statementFormat skips"]],
  partialJson: [[], ["partialJson skips"]],
  compressed: [["t c 3"], ["compressedPayload takesMemory"]],
  xaRolledBack: [["t c 3"], ["xaNotCommitted sendsUncommitted"]],
  xaCommitted: [["t c 3"], []],
  // MySQL does not log the undone row.
  savepoint: [["t c 3"], []],
  cascade: [["t d 2", "t tombstone 2"], ["cascade skips"]],
  keyChange: [["t d 1", "t tombstone 1", "t c 9"], ["keyChange surprises"]],
  truncate: [[], ["truncate skips"]],
  keyless: [["keyless d", "keyless tombstone"], ["noPrimaryKey surprises"]],
  tableSwap: [["_t_gho c 1", "_t_gho c 2", "t c 3"], ["onlineMigration surprises"]],
  newColumn: [["child c 5"], []],
  // There is no Kafka here to refuse it.
  largeRow: [["t c 3"], ["largeMessage stops"]],
};

test.each(Object.keys(CASES))("%s: it does what we say, in as many messages", async (name) => {
  const { sent, said, traffic, messages } = await compare(HAZARDS[name]);
  expect([sent, said]).toEqual(CASES[name]);
  expect(traffic.messages).toBe(sent.length);
  expect(traffic.largestMessageBytes > 2 ** 20).toBe(messages.some(({ value }) => value.length > 2 ** 20));
});

test.each(["minimalImage", "unloggedDdl"])(
  "%s stops it, and its error and offset lead to the row",
  async (name) => {
    const { debezium, chosen, sent, said } = await compare(HAZARDS[name]);
    expect([sent, said]).toEqual(["stopped", [`${name} stops`]]);
    const failing = (await binlogscopeLines("transactions", ...chosen)).at(-1);
    const explain = (text) => {
      writeFileSync(join(server.folder, "error"), text);
      return binlogscopeJson("explain", chosen[0], "--error-file", join(server.folder, "error"));
    };
    const [line] = debezium.log.match(/.*Error during binlog processing.*/);
    for (const text of [line, debezium.log.slice(debezium.log.indexOf(line))])
      expect(await explain(text)).toMatchObject({ transaction: { id: failing.id } });
    // The stored offset is that of the last message that was sent.
    expect((await explain(debezium.offset)).transaction.id).toBeLessThan(failing.id);
  },
);

test("skipped.operations=none sends a TRUNCATE, and binlog.buffer.size does not hold back an XA", async () => {
  const settings = { "skipped.operations": "none", "binlog.buffer.size": "1000" };
  expect((await compare(`${HAZARDS.truncate}; ${HAZARDS.xaRolledBack}`, settings)).sent).toEqual([
    "child t",
    "t c 3",
  ]);
});

test("a payload larger than its heap ends it, though the same rows pass uncompressed", async () => {
  const rows = `INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
    SELECT i, 'c', NULL, REPEAT('z', 200000) FROM n`;
  const small = { "max.queue.size": "16", "max.batch.size": "8" };
  expect((await compare(rows, small, "160m")).sent).toHaveLength(998);
  expect((await compare(`SET binlog_transaction_compression = ON; ${rows}`, small, "160m")).sent).toBe(
    "stopped",
  );
});

test.each(Object.keys(WORKLOADS))(
  "%s: the same changes in the same order, and bytes within a fifth",
  async (name) => {
    const { before, transactions } = WORKLOADS[name](20);
    await server.sql(ORDERS + before);
    writeFileSync(
      join(server.folder, "schema.sql"),
      await server.mysqldump("--no-data", "--set-gtid-purged=OFF", "shop", "orders", "lines_of"),
    );
    const { chosen, messages, sent } = await compare(transactions.join(""));
    chosen.push("--schema", join(server.folder, "schema.sql"));

    const ours = (await binlogscopeLines("rows", ...chosen)).flatMap(({ table, before, after }) => {
      const [old, key] = [before, after].map((row) => row && (row.id ?? `${row.order_id} ${row.line}`));
      if (old === key) return [`${table} u ${key}`];
      return [
        ...(old ? [`${table} d ${old}`, `${table} tombstone ${old}`] : []),
        ...(key ? [`${table} c ${key}`] : []),
      ];
    });
    expect(sent).toEqual(ours);

    const { traffic } = (await binlogscopeJson("cdc", ...chosen)).result;
    const texts = messages.flatMap(({ key, value }) => [key, value]).filter((text) => text !== "null");
    const bytes = (form) => texts.reduce((sum, text) => sum + Buffer.byteLength(form(text)), 0);
    const ratios = [
      traffic.bytes / bytes(String),
      traffic.bytesWithoutSchemas / bytes((text) => JSON.stringify(JSON.parse(text).payload)),
    ];
    console.log(`${name}: ${sent.length} messages; modelled / real bytes, with and without schemas:`, ratios);
    expect(traffic.messages).toBe(sent.length);
    for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
  },
);
