import { readFile, stat, truncate, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  binlogscope,
  binlogscopeLines,
  capture,
  commandPath,
  execute,
  mysqlProgram,
  waitUntil,
  withMySql,
  type MySql,
} from "./harness/index.ts";
import { preparedXids } from "./prepared.ts";

const SCHEMA = `CREATE DATABASE shop;
  CREATE TABLE shop.visit (id INT PRIMARY KEY AUTO_INCREMENT, page TEXT)`;
const INSERT = "INSERT INTO shop.visit (page) VALUES (REPEAT(UUID(), 9));";

interface Recovery {
  files: { closed: boolean; validPosition: number; tailBytes: number }[];
  xa: { inDoubt: { xid: string; commitStatement: string; rollbackStatement: string }[] };
  engine: { state: string; replay: { transactions: number } };
  restorePoint: { position: number; gtidSet: string; command: string; warnings: string[] };
}

/** A log that is cut short makes the command exit with 1, after it has printed its report. */
async function run(...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await execute(commandPath(), [...args, "--json"]);
  expect(status, stderr).toBeLessThanOrEqual(1);
  return stdout.toString();
}

const recovery = async (...args: string[]) => JSON.parse(await run("recovery", ...args)) as Recovery;

/** Gives the log that the server was writing. */
async function killUnderLoad(server: MySql, setting: string): Promise<string> {
  const log = await server.currentLog();
  const sessions = await Promise.all(Array.from({ length: 8 }, () => server.session()));
  // The clients run until the crash fails their query or leaves it unanswered.
  void Promise.allSettled(
    sessions.map(async (session) => {
      await session.query(setting);
      for (;;) await session.query(`BEGIN; ${INSERT.repeat(3)} COMMIT`);
    }),
  );
  await waitUntil("the log has grown", async () => (await stat(log)).size > 200_000);
  await server.kill();
  return log;
}

/** Where each event starts, by the lengths in the headers alone. */
function eventOffsets(log: Buffer): { offset: number; code: number }[] {
  const events = [];
  for (let offset = 4; offset + 19 <= log.length; offset += log.readUInt32LE(offset + 9)) {
    events.push({ offset, code: log.readUInt8(offset + 4) });
  }
  return events;
}

const [QUERY, XID, WRITE_ROWS, PAYLOAD] = [2, 16, 30, 40];
const PLAIN_CUTS = [
  { code: WRITE_ROWS, within: 60, setting: "DO 0" },
  { code: XID, within: 0, setting: "DO 0" },
  { code: QUERY, within: 0, setting: "DO 0" },
  { code: XID, within: 30, setting: "DO 0" },
];
const COMPRESSED_CUT = { code: PAYLOAD, within: 100, setting: "SET binlog_transaction_compression = ON" };

test.each([
  { name: "mysql84" as const, cuts: [...PLAIN_CUTS, COMPRESSED_CUT] },
  { name: "mysql57" as const, cuts: PLAIN_CUTS },
])("the last valid position is where $name truncates after a crash", ({ name, cuts }) =>
  withMySql(name, [], async (server) => {
    await server.sql(SCHEMA);
    for (const { code, within, setting } of cuts) {
      const log = await killUnderLoad(server, setting);
      const event = eventOffsets(await readFile(log))
        .filter((event) => event.code === code)
        .at(-2);
      const cut = (event?.offset ?? NaN) + within;
      await truncate(log, cut);

      const [ours] = (await recovery(log)).files;
      await server.restart();
      const { size } = await stat(log);
      expect(size).toBeLessThan(cut);
      expect(ours).toMatchObject({ closed: false, validPosition: size, tailBytes: cut - size });
    }
  }),
);

/** Holds our list against the server's, and then settles it with our statements. */
async function expectInDoubt(server: MySql, count: number): Promise<void> {
  const { inDoubt } = (await recovery(...(await server.logs()))).xa;
  expect(inDoubt).toHaveLength(count);
  expect(inDoubt.map(({ xid }) => xid).sort()).toEqual(await preparedXids(server));

  const statements = inDoubt.map((xa, index) => (index % 2 ? xa.commitStatement : xa.rollbackStatement));
  await server.sql(statements.join("\n"));
  expect(await preparedXids(server)).toEqual([]);
  expect((await recovery(...(await server.logs()))).xa.inDoubt).toEqual([]);
}

test.each(["mysql84", "mariadb"] as const)("the in-doubt list equals XA RECOVER on %s", (name) =>
  withMySql(name, ["--sync-binlog=1", "--innodb-flush-log-at-trx-commit=1"], async (server) => {
    await server.sql(SCHEMA);
    const prepare = async (...xids: string[]) => {
      for (const xid of xids) await server.sql(`XA START ${xid}; ${INSERT} XA END ${xid}; XA PREPARE ${xid}`);
    };
    await prepare(
      "'a'",
      "'b', 'branch'",
      "'b', 'other'",
      "'it''s', 0x00ff, 2147483647",
      "'again'",
      "'undone'",
    );
    await server.sql("FLUSH BINARY LOGS; XA COMMIT 'b', 'other'; XA COMMIT 'again'; XA ROLLBACK 'undone'");
    await server.sql(`XA START 'quick'; ${INSERT} XA END 'quick'; XA COMMIT 'quick' ONE PHASE`);
    await prepare("'again'");
    await expectInDoubt(server, 4);

    // Ids of one shape: among mixed ones, MySQL 8.4.2 rolls some prepared transactions back as it recovers.
    const orders = Array.from({ length: 10 }, (_, index) => `'order-${index}'`);
    await prepare(...orders.slice(0, 5));
    await server.sql("FLUSH BINARY LOGS; XA COMMIT 'order-2'");
    await prepare(...orders.slice(5));
    await server.kill();
    await server.restart();
    await expectInDoubt(server, 9);
  }),
);

test.each([
  { name: "mysql84" as const, executed: "SELECT @@gtid_executed", reset: "RESET BINARY LOGS AND GTIDS" },
  { name: "mariadb" as const, executed: "SELECT @@gtid_binlog_pos", reset: "RESET MASTER" },
])("a restore point and a replay slice bring $name back to the end of its log", ({ name, executed, reset }) =>
  withMySql(name, [], async (server) => {
    const contents = "SELECT * FROM shop.visit ORDER BY id";
    let midway = "";
    const log = await server.record(join(server.folder, "whole.binlog"), async () => {
      await server.sql(`${SCHEMA}; ${INSERT.repeat(5)}`);
      midway = await server.value(executed);
      await server.sql(`${INSERT.repeat(3)} UPDATE shop.visit SET page = 'seen' WHERE id % 2`);
    });
    const [atEnd, expected] = [await server.value(executed), await server.sql(contents)];

    const firstLost = (await binlogscopeLines<{ gtid: string }>("transactions", log)).at(-4)?.gtid ?? "";
    const { restorePoint } = await recovery(log, "--before", firstLost);
    expect(restorePoint.gtidSet).toBe(midway);
    await server.sql(`DROP DATABASE shop; ${reset}`);
    await server.sql(await server.mysqlbinlog(`--stop-position=${restorePoint.position}`, log));
    expect(await server.value(executed)).toBe(midway);

    const slice = join(server.folder, "replay.binlog");
    const { engine } = await recovery(log, "--executed", midway);
    await writeFile(slice, await binlogscope("recovery", log, "--executed", midway, "--slice"));
    expect(engine).toMatchObject({ state: "behind", replay: { transactions: 4 } });
    await server.sql(await server.mysqlbinlog(slice));
    expect([await server.value(executed), await server.sql(contents)]).toEqual([atEnd, expected]);
    expect((await recovery(log, "--executed", atEnd)).engine.state).toBe("level");

    await server.sql(INSERT);
    expect((await recovery(log, "--executed", await server.value(executed))).engine.state).toBe("ahead");
  }),
);

test.each([
  { name: "mysql84" as const, reset: "RESET BINARY LOGS AND GTIDS" },
  { name: "mariadb" as const, reset: "RESET MASTER" },
])("on $name, a restore command gives the promised rows or has warned", ({ name, reset }) =>
  withMySql(name, [], async (server) => {
    const insert = (id: number) => `INSERT INTO shop.visit VALUES (${id}, REPEAT('x', 300));`;
    const works = [`${SCHEMA}; ${[1, 2, 3].map(insert).join("")}`, insert(4), [5, 6].map(insert).join("")];
    const logs: string[] = [];
    for (const [at, work] of works.entries())
      logs.push(await server.record(join(server.folder, `copy.${at}`), work));
    const transactions = await binlogscopeLines<{ gtid: string; offset: number }>("transactions", ...logs);
    const env = { ...process.env, PATH: `${dirname(mysqlProgram(name, "mysqlbinlog"))}:${process.env.PATH}` };
    const restore = async (files: string[]) => {
      const { command, warnings } = (await recovery(...files, "--before", transactions.at(-1).gtid))
        .restorePoint;
      await server.sql(`DROP DATABASE IF EXISTS shop; ${reset}`);
      const script = await capture("sh", ["-c", command], { env });
      await server.sql(script);
      const ids = script.length > 0 ? (await server.rows("SELECT id FROM shop.visit")).join() : "nothing ran";
      return { ids, isWarned: warnings.length > 0 };
    };
    expect(await restore(logs)).toEqual({ ids: "1,2,3,4,5", isWarned: false });
    expect(await restore([logs[0], logs[2]])).toEqual({ ids: "nothing ran", isWarned: true });

    const [first, second] = [await readFile(logs[0]), transactions[3].offset];
    await writeFile(logs[0], first.subarray(0, second));
    expect(await restore(logs)).toEqual({ ids: "nothing ran", isWarned: true });
    await writeFile(logs[0], first.fill(0, second + 100, second + 200));
    expect(await restore(logs)).toEqual({ ids: "1,3,4,5", isWarned: true });
  }),
);
