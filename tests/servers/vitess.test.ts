import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { goProgram } from "../peers/build.ts";
import { HAZARDS, ROWS, TABLES, recordHazard } from "../peers/hazards.ts";
import { executedOn, withPlayer } from "../peers/vitess.ts";
import { ORDERS, WORKLOADS } from "../peers/workloads.ts";
import { binlogscopeJson, capture, MySql } from "./harness/index.ts";

const program = goProgram();
let source, target, both;
beforeAll(async () => {
  both = [source, target] = await Promise.all([
    MySql.start("mysql84"),
    MySql.start("mysql84", ["--server-id=2"]),
  ]);
  for (const server of both) await server.sql("CREATE DATABASE shop");
});
afterAll(() => Promise.all(both.map((server) => server.stop())));

const record = (work) => source.record(join(source.folder, "log"), work);

describe.each([8000, 60_000, 130_000])("a payload of %i rows", (rows) => {
  test.each(["REPEAT(MD5(i), 50)", "CONCAT(HEX(RANDOM_BYTES(400)), REPEAT('x', 800))"])(
    "of %s takes the modelled heap",
    async (value) => {
      await source.sql(
        "USE shop; DROP TABLE IF EXISTS big; CREATE TABLE big (id INT PRIMARY KEY, body TEXT)",
      );
      const log =
        await record(`USE shop; SET binlog_transaction_compression = ON, cte_max_recursion_depth = ${rows};
      INSERT INTO big WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows}) SELECT i, ${value} FROM n`);
      // All in memory, Vitess's default, and all streamed.
      for (const threshold of [2 ** 40, 2 ** 27, 2 ** 20]) {
        const modelled = (await binlogscopeJson("simulate", "payload-memory", log, "--threshold", threshold))
          .result.streaming.max;
        // On a busy machine the collector falls behind, so the least of several runs counts.
        let measured = Infinity;
        for (let run = 0; run < 5; run++)
          measured = Math.min(measured, Number(await capture(program, ["heap", log, String(threshold)])));
        console.log(`${rows} rows, threshold ${threshold}: modelled ${modelled}, measured ${measured}`);
        expect(Math.max(modelled / measured, measured / modelled)).toBeLessThan(1.5);
      }
    },
  );
});

/** The server's own counts. The stream's position is one update in each commit. */
async function countersOf(server) {
  const status = Object.fromEntries(await server.rows("SHOW GLOBAL STATUS LIKE 'Com\\_%'"));
  const sum = (...names) => names.reduce((total, name) => total + Number(status[`Com_${name}`]), 0);
  return { statements: sum("insert", "update", "delete") - sum("commit"), commits: sum("commit") };
}

describe.each(Object.keys(WORKLOADS))("%s", (name) => {
  test.each([
    ["caughtUp", "plain"],
    ["caughtUp", "batched"],
    ["backlog", "plain"],
    ["backlog", "batched"],
  ])("%s, %s: statements, round trips and commits are within 5%", async (state, mode) => {
    const isBehind = state === "backlog";
    const { before, transactions } = WORKLOADS[name](isBehind ? 900 : 10);
    for (const server of both) await server.sql(ORDERS + before);
    const playing = {
      from: await executedOn(source),
      isBatched: mode === "batched",
      commitMillis: isBehind ? 60 : 0,
    };
    let log = isBehind && (await record(`USE shop; ${transactions.join("")}`));
    const start = await countersOf(target);
    const trips = await withPlayer(both, playing, async (catchUp) => {
      log ||= await record(async () => {
        for (const transaction of transactions) await source.sql(`USE shop; ${transaction}`).then(catchUp);
      });
      expect(await catchUp()).toBeNull();
    });
    const [end, checksums] = [await countersOf(target), "CHECKSUM TABLE shop.orders, shop.lines_of"];
    expect(await target.sql(checksums)).toBe(await source.sql(checksums));

    // Setting up, heartbeats and a position saved when idle come outside transactions, and are not modelled.
    const [first, last] = [
      trips.findIndex((trip) => trip.startsWith("begin")),
      trips.findLastIndex((trip) => /^(begin|commit)/.test(trip)),
    ];
    const isOwn = (trip) => /^(insert into|update) _vt/.test(trip);
    const outside = trips.filter(isOwn).length - (mode === "plain" ? end.commits - start.commits : 0);
    const real = {
      statements: end.statements - start.statements - outside,
      roundTrips: last + 1 - first,
      commits: end.commits - start.commits,
    };
    await source.mysqldump("--no-data", "--set-gtid-purged=OFF", `--result-file=${log}.sql`, "shop");
    const modelled = (await binlogscopeJson("simulate", "batched-apply", log, "--schema", `${log}.sql`))
      .result[state][mode];
    console.log(
      name,
      state,
      mode,
      Object.keys(real)
        .map((key) => `${key} ${modelled[key]} against ${real[key]}`)
        .join(", "),
    );
    // The model also counts the one statement that sets foreign_key_checks.
    modelled.statements -= 1;
    for (const key of Object.keys(real))
      expect.soft(Math.abs(modelled[key] / real[key] - 1), key).toBeLessThanOrEqual(0.05);
  });
});

const CASES = {
  none: ["same", ["cascade surprises"]],
  statementFormat: ["same", ["statementFormat surprises"]],
  partialJson: ["same", []],
  minimalImage: [/missing a needed value/, ["minimalImage stops"]],
  compressed: ["same", ["compressedPayload takesMemory"]],
  xaRolledBack: [/XA START/, ["xa stops"]],
  xaCommitted: [/XA START/, ["xa stops"]],
  savepoint: ["same", []],
  cascade: ["same", ["cascade surprises"]],
  keyChange: ["same", []],
  truncate: ["differs", ["truncate skips"]],
  keyless: ["differs", ["noPrimaryKey skips"]],
  tableSwap: [/Unknown column/, ["columnAdded stops"]],
  newColumn: [/Unknown column|not found/, ["columnAdded stops"]],
  largeRow: ["same", []],
  unloggedDdl: [/Unknown column/, ["columnAdded stops"]],
};

test.each(Object.keys(CASES))("%s: a VPlayer does what we say", async (name) => {
  const chosen = await recordHazard(source, HAZARDS[name], () => target.sql(TABLES + ROWS));
  await source.sql("INSERT INTO shop.keyless VALUES (7)");
  let outcome;
  await withPlayer(
    both,
    { from: chosen.at(-1), isBatched: true },
    async (catchUp) => void (outcome = await catchUp()),
  );
  const contents = (server) => server.sql("USE shop; TABLE t; TABLE child; TABLE keyless");
  outcome ??= (await contents(source)) === (await contents(target)) ? "same" : "differs";
  expect(outcome).toMatch(CASES[name][0]);
  const { lines } = (await binlogscopeJson("cdc", "--reader", "vitess", ...chosen)).result;
  expect(lines.map(({ code, effect }) => `${code} ${effect}`)).toEqual(CASES[name][1]);
});
