import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  binlogscopeJson,
  catchUp,
  connectReplica,
  sourceOptions,
  withMySql,
  type MySql,
} from "./harness/index.ts";

const SCHEMA =
  "CREATE DATABASE shop; CREATE TABLE shop.visit (id INT PRIMARY KEY, seen DATETIME(6), page INT)";
const DURABLE = ["--sync-binlog=1", "--innodb-flush-log-at-trx-commit=1"];
const TRANSACTIONS = 1600;

const openSessions = (server: MySql, count: number) =>
  Promise.all(Array.from({ length: count }, () => server.session("shop")));

/** Runs small inserts from several clients. Gives our count of groups, and how far a server's counter rose. */
async function countGroups(server: MySql, clients: number, counter: string) {
  await server.sql("TRUNCATE shop.visit");
  const sessions = await openSessions(server, clients);
  const count = async () => Number((await server.rows(counter))[0]?.at(-1));
  let real = 0;
  const log = await server.record(join(server.folder, `${clients}.binlog`), async () => {
    const before = await count();
    let next = 0;
    await Promise.all(
      sessions.map(async (session) => {
        while (next < TRANSACTIONS) await session.query("INSERT INTO visit VALUES (?, NOW(), 1)", [next++]);
      }),
    );
    real = (await count()) - before;
  });
  const summary = await binlogscopeJson<{ commitGroups: { count: number; exact: boolean } }>("summary", log);
  console.log(`${server.name}, ${clients} clients: ${summary.commitGroups.count} groups against ${real}`);
  return { ...summary.commitGroups, real };
}

describe("commit groups", () => {
  test("MySQL's estimate is within 10% of its binlog writes", () =>
    withMySql("mysql84", DURABLE, async (server) => {
      await server.sql(SCHEMA);
      const writes = `SELECT count_write FROM performance_schema.file_summary_by_event_name
        WHERE event_name = 'wait/io/file/sql/binlog'`;
      for (const clients of [1, 8, 32]) {
        const { count, exact, real } = await countGroups(server, clients, writes);
        expect(exact).toBe(false);
        expect(Math.abs(count - real) / real).toBeLessThanOrEqual(0.1);
      }
    }));

  test("MariaDB's count equals Binlog_group_commits", () =>
    withMySql("mariadb", DURABLE, async (server) => {
      await server.sql(SCHEMA);
      for (const clients of [1, 8, 32]) {
        const { real, ...ours } = await countGroups(
          server,
          clients,
          "SHOW STATUS LIKE 'Binlog_group_commits'",
        );
        expect(ours).toEqual({ count: real, exact: true });
      }
    }));
});

/**
 * Every transaction sleeps, in statement format, so the replica's time is known from its schedule alone and
 * hardly depends on the machine. The replica evaluates SYSDATE anew, which records when each one started.
 */
describe("parallel apply", () => {
  const SLEEP_SECONDS = 0.4;
  const CLIENTS_IN_EACH_ROUND = [8, 1, 5, 3, 8, 2, 6, 1, 7];
  const flavours = [
    {
      name: "mysql84" as const,
      grouping: "SET GLOBAL binlog_group_commit_sync_delay = 100000, GLOBAL sync_binlog = 1",
      useWorkers: (workers: number) => `STOP REPLICA; SET GLOBAL replica_parallel_workers = ${workers}`,
    },
    {
      name: "mariadb" as const,
      grouping: "SET GLOBAL binlog_commit_wait_count = 100, GLOBAL binlog_commit_wait_usec = 100000",
      useWorkers: (workers: number) =>
        `STOP SLAVE; SET GLOBAL slave_parallel_mode = conservative, GLOBAL slave_parallel_threads = ${workers}`,
    },
  ];

  test.each(flavours)("a $name replica takes the modelled time, within 10%", async (flavour) =>
    withMySql(flavour.name, [...(await sourceOptions()), "--binlog-format=STATEMENT"], (source) =>
      withMySql(flavour.name, ["--server-id=2", "--binlog-format=STATEMENT"], async (replica) => {
        await connectReplica(source, replica);
        await source.sql(`${SCHEMA}; ${flavour.grouping}`);
        await catchUp(source, replica);
        const sessions = await openSessions(source, 8);
        let next = 0;
        for (const workers of [2, 4, 8]) {
          await replica.sql(flavour.useWorkers(workers));
          const first = next;
          const log = await source.record(join(source.folder, `${workers}.binlog`), async () => {
            for (const clients of CLIENTS_IN_EACH_ROUND) {
              const insert = `INSERT INTO visit VALUES (?, SYSDATE(6), SLEEP(${SLEEP_SECONDS}))`;
              await Promise.all(sessions.slice(0, clients).map((session) => session.query(insert, [next++])));
            }
          });
          await catchUp(source, replica);
          const span = `SELECT TIMESTAMPDIFF(MICROSECOND, MIN(seen), MAX(seen)) FROM shop.visit WHERE id >= ${first}`;
          const real = Number(await replica.value(span)) / 1e6 + SLEEP_SECONDS;

          const costs = ["--workers", workers, "--row-micros", SLEEP_SECONDS * 1e6];
          const { result } = await binlogscopeJson<{ result: { applyMicros: number } }>(
            ...["simulate", "parallel-apply", log, ...costs],
          );
          const modelled = result.applyMicros / 1e6;
          console.log(
            `${flavour.name}, ${workers} workers: ${modelled.toFixed(2)} s against ${real.toFixed(2)} s`,
          );
          expect(Math.abs(modelled - real) / real).toBeLessThanOrEqual(0.1);
        }
      }),
    ),
  );
});

test("a replica's own log raises its lag, and its source's log does not", async () =>
  withMySql("mysql84", await sourceOptions(), (source) =>
    withMySql("mysql84", ["--server-id=2"], async (replica) => {
      await connectReplica(source, replica);
      await replica.sql("CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 12");
      await source.sql(`${SCHEMA}; INSERT INTO shop.visit (id) VALUES (1)`);
      await catchUp(source, replica);
      const lagOf = async (server: MySql) => {
        const { findings } = await binlogscopeJson("summary", ...(await server.logs()));
        return findings.filter(({ code }) => code === "replicaLag").map(({ title }) => title);
      };
      expect(await lagOf(replica)).toEqual([expect.stringMatching(/ 1[1-4](\.\d+)? s behind/)]);
      expect(await lagOf(source)).toEqual([]);
    }),
  ));
