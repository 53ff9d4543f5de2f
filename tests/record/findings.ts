/**
 * Records the logs of tests/fixtures/findings: one for each finding, and those of the replication and recovery
 * tests. What the server says about a log is saved beside it.
 */
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../scripts/programs.ts";
import {
  capture,
  catchUp,
  connectReplica,
  sourceOptions,
  withMySql,
  type MySql,
} from "../servers/harness/index.ts";
import { preparedXids } from "../servers/prepared.ts";

const FOLDER = join(ROOT, "tests", "fixtures", "findings");
const OTHER_SOURCE = "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee";

const SCHEMA = `CREATE DATABASE shop; USE shop;
  CREATE TABLE n (i INT PRIMARY KEY);
  INSERT INTO n WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 600) SELECT i FROM s;
  CREATE TABLE item (id INT PRIMARY KEY AUTO_INCREMENT, note LONGTEXT, facts JSON);
  CREATE TABLE keyed (id INT PRIMARY KEY, hits INT);
  CREATE TABLE keyless (id INT, hits INT);
  CREATE TABLE audit (id INT PRIMARY KEY AUTO_INCREMENT, note LONGTEXT) ENGINE=MyISAM;
  INSERT INTO item VALUES (1, 'first', '{"stock": 10, "name": "a name that is longer than the change"}');
  INSERT INTO keyed SELECT i, 0 FROM n;
  INSERT INTO keyless SELECT i, 0 FROM n;`;
const INSERT = "INSERT INTO item (note) VALUES ('x');";

const logPath = (name: string) => join(FOLDER, `${name}.binlog`);
const record = (server: MySql, name: string, script: string) =>
  server.record(logPath(name), `USE shop; ${script}`);
const saveAnswers = (name: string, answers: object) =>
  writeFile(join(FOLDER, `${name}.json`), `${JSON.stringify(answers, null, 2)}\n`);

/** For work after which the server starts a new log by itself. Gives the path of the one it closed. */
async function recordUntilRotation(server: MySql, work: () => Promise<unknown>): Promise<string> {
  await server.sql("FLUSH BINARY LOGS");
  const log = await server.currentLog();
  await work();
  await server.sql("FLUSH BINARY LOGS");
  return log;
}

async function recordXa(server: MySql): Promise<void> {
  const prepare = (xid: string) =>
    server.sql(`USE shop; XA START ${xid}; ${INSERT} XA END ${xid}; XA PREPARE ${xid}`);
  await server.record(logPath(`${server.name}-xa-1`), async () => {
    for (const xid of ["'paid'", "'late'", "'refused'", "'order 7', 0x00ff27, 42"]) await prepare(xid);
    await server.sql(`XA COMMIT 'paid';
      USE shop; XA START 'quick'; ${INSERT} XA END 'quick'; XA COMMIT 'quick' ONE PHASE`);
  });
  await sleep(2000);
  await server.record(logPath(`${server.name}-xa-2`), async () => {
    await server.sql("XA COMMIT 'late'; XA ROLLBACK 'refused'");
    await prepare("'paid'");
  });
  await saveAnswers(`${server.name}-xa-2`, { inDoubt: await preparedXids(server) });
  await server.sql("XA ROLLBACK 'paid'; XA ROLLBACK 'order 7', 0x00ff27, 42");
}

const recordLong = (server: MySql) =>
  record(server, `${server.name}-long`, `${INSERT} BEGIN; ${INSERT} DO SLEEP(62); ${INSERT} COMMIT`);

async function recordMySql(server: MySql): Promise<void> {
  await server.sql(SCHEMA);
  const scripts = {
    huge: `SET binlog_transaction_compression = ON; ${INSERT}
      INSERT INTO item (note) SELECT REPEAT('x', 1 << 20) FROM n LIMIT 130`,
    cache: `INSERT INTO item (note) VALUES (REPEAT('x', 32000)); INSERT INTO item (note) VALUES (REPEAT('x', 33000))`,
    statement: `${INSERT} SET binlog_format = STATEMENT; UPDATE keyed SET hits = hits + 1 WHERE id < 5`,
    minimal: "SET binlog_row_image = MINIMAL; UPDATE item SET note = 'second' WHERE id = 1",
    "partial-json": `SET binlog_row_value_options = PARTIAL_JSON;
      UPDATE item SET facts = JSON_SET(facts, '$.stock', 9) WHERE id = 1`,
    "unknown-key": "UPDATE keyless SET hits = 1 LIMIT 150",
    drop: `CREATE TABLE old (id INT PRIMARY KEY, gone INT, kept INT, KEY by_kept (kept)) COMMENT 'do not DROP TABLE'
        PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN MAXVALUE);
      ALTER TABLE old DROP INDEX by_kept, ALTER kept DROP DEFAULT;
      ALTER TABLE old DROP gone;
      ALTER TABLE old DROP PARTITION p0;
      /* nightly */ truncate old;
      DROP TABLE old;
      CREATE DATABASE scratch; DROP DATABASE scratch`,
  };
  for (const [name, script] of Object.entries(scripts)) {
    const spills = async () =>
      Number((await server.rows("SHOW GLOBAL STATUS LIKE 'Binlog_cache_disk_use'"))[0]?.[1]);
    const before = await spills();
    await record(server, `mysql84-${name}`, script);
    if (name === "cache") await saveAnswers("mysql84-cache", { cacheDiskUse: (await spills()) - before });
  }
  await recordLong(server);
  await recordXa(server);

  await server.sql("SET GLOBAL binlog_row_metadata = FULL");
  await record(
    server,
    "mysql84-no-key",
    `UPDATE keyed SET hits = 2 LIMIT 150; UPDATE keyless SET hits = 2 LIMIT 3; UPDATE keyless SET hits = 3 LIMIT 150;
    INSERT INTO keyless SELECT i, 0 FROM n LIMIT 150`,
  );

  const numbered = [1, 2, 6, 4].map((number) => `SET gtid_next = '${OTHER_SOURCE}:${number}'; ${INSERT}`);
  await record(server, "mysql84-gtid-gap", numbered.join(""));
  await saveAnswers("mysql84-gtid-gap", {
    executed: (await server.value("SELECT @@gtid_executed")).replaceAll("\\n", ""),
    missing: await server.value(`SELECT GTID_SUBTRACT('${OTHER_SOURCE}:1-6', @@gtid_executed)`),
  });

  // A change to a table that cannot roll back, which then does not fit in the cache, is lost to the log.
  await server.sql("SET GLOBAL max_binlog_stmt_cache_size = 4096, GLOBAL binlog_stmt_cache_size = 4096");
  const log = await recordUntilRotation(server, () =>
    server.sql("INSERT INTO shop.audit (note) SELECT REPEAT('x', 1000) FROM shop.n").catch(String),
  );
  await copyFile(log, logPath("mysql84-incident"));
}

async function recordMariaDb(server: MySql): Promise<void> {
  await server.sql(SCHEMA);
  await recordLong(server);
  await recordXa(server);
  // The servers of a domain share its sequence, so the change of server is no gap.
  const numbered = (settings: string) => `SET gtid_domain_id = 5, ${settings}; ${INSERT}`;
  const steps = ["gtid_seq_no = 1", "server_id = 2", "server_id = 1", "gtid_seq_no = 7", "gtid_seq_no = 7"];
  await record(server, "mariadb-gtid-gap", steps.map(numbered).join(""));
}

async function recordReplica(): Promise<void> {
  await withMySql("mysql84", await sourceOptions(), (source) =>
    withMySql("mysql84", ["--server-id=2"], async (replica) => {
      await connectReplica(source, replica);
      await source.sql(SCHEMA);
      await catchUp(source, replica);
      await replica.sql("STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 3; START REPLICA");
      await replica.record(logPath("mysql84-replica"), async () => {
        await source.sql(`USE shop; ${`${INSERT} DO SLEEP(0.3);`.repeat(10)}`);
        await catchUp(source, replica);
      });
      const dump = (await replica.mysqlbinlog(logPath("mysql84-replica"))).toString();
      const stamps = dump.matchAll(/original_committed_timestamp=(\d+)\s+immediate_commit_timestamp=(\d+)/g);
      const lagMicros = [...stamps].map(([, original, immediate]) => Number(immediate) - Number(original));
      await saveAnswers("mysql84-replica", { lagMicros });
    }),
  );
}

/** One transaction of 4.1 GiB. It is all one letter, so the zstd file is small. */
async function recordLarge(server: MySql): Promise<void> {
  await server.sql(`${SCHEMA} CREATE TABLE void (body LONGBLOB) ENGINE=BLACKHOLE`);
  const log = await recordUntilRotation(server, () =>
    server.sql("INSERT INTO shop.void SELECT REPEAT('x', 8 << 20) FROM shop.n LIMIT 520"),
  );
  await capture("zstd", ["--quiet", "--force", log, "-o", `${logPath("mysql84-past-4-gib")}.zst`]);
}

export const FINDINGS_RECORDINGS = {
  "findings-mysql": () => withMySql("mysql84", [], recordMySql),
  "findings-mariadb": () => withMySql("mariadb", [], recordMariaDb),
  "findings-replica": recordReplica,
  "findings-large": () => withMySql("mysql84", [], recordLarge),
};
