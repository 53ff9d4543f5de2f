import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { binlogscopeJson, catchUp, connectReplica, sourceOptions, withMySql } from "./harness/index.ts";
import { Random } from "./random.ts";

const NUMBERS = `CREATE TABLE digits (d INT PRIMARY KEY);
  INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
  CREATE VIEW numbers AS SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d + 100000 * g.d AS n
    FROM digits a, digits b, digits c, digits e, digits f, digits g`;

async function inParallel(server, clients, count, work) {
  let next = 0;
  const run = async () => {
    const session = await server.session("shop");
    while (next < count) await work(session, next++);
    await session.end();
  };
  await Promise.all(Array.from({ length: clients }, run));
}

/** Each is run at two sizes. The costs are fitted to the first, and tried on the second. */
const WORKLOADS = [
  {
    name: "one-row updates of a table without a key",
    // The source finds its rows by an index that the replica lacks.
    setUp: `CREATE TABLE visits (id INT, seen INT, page VARCHAR(30)); INSERT INTO visits SELECT n, 0, 'home' FROM numbers WHERE n < 200000;
      SET sql_log_bin = 0; CREATE INDEX id ON visits (id)`,
    sizes: [60, 250],
    flags: ["--table-rows", "shop.visits=200000"],
    run: (source, count) =>
      inParallel(source, 1, count, (session, at) =>
        session.query("UPDATE visits SET seen = seen + 1 WHERE id = ?", [(at * 48271) % 200000]),
      ),
  },
  {
    name: "a huge transaction",
    setUp:
      "CREATE TABLE visits (id INT PRIMARY KEY, seen INT); INSERT INTO visits SELECT n, 0 FROM numbers ORDER BY n",
    sizes: [300_000, 1_000_000],
    flags: [],
    run: (source, count) => source.sql(`UPDATE shop.visits SET seen = seen + 1 WHERE id < ${count}`),
  },
  {
    name: "many small transactions",
    setUp: "CREATE TABLE visits (id INT PRIMARY KEY AUTO_INCREMENT, seen INT)",
    sizes: [3000, 9000],
    flags: [],
    run: (source, count) =>
      inParallel(source, 8, count, (session) => session.query("INSERT INTO visits (seen) VALUES (1)")),
  },
];

/** A replica whose commits take as long as on a network disk. */
const REPLICA = ["--server-id=2", "--sync-binlog=1", "--binlog-group-commit-sync-delay=2000"];

test.each(WORKLOADS)("the fitted model's peak lag is within 2 times the real one: $name", async (workload) =>
  withMySql("mysql84", await sourceOptions(), (source) =>
    withMySql("mysql84", REPLICA, async (replica) => {
      await connectReplica(source, replica);
      await source.sql(`CREATE DATABASE shop; USE shop; ${NUMBERS}; ${workload.setUp}`);
      await catchUp(source, replica);
      const logs = [];
      for (const size of workload.sizes) {
        await sleep(1000);
        const [ofSource, ofReplica] = [source, replica].map((server) =>
          join(server.folder, `${size}.binlog`),
        );
        await replica.record(ofReplica, async () => {
          await source.record(ofSource, () => workload.run(source, size));
          await catchUp(source, replica);
        });
        logs.push({ ofSource, ofReplica });
      }
      const model = (...args) => binlogscopeJson("simulate", "parallel-apply", ...args, ...workload.flags);
      const real = (await model(logs[1].ofReplica)).replicaLag.result.max;
      const fitted = await model(logs[1].ofSource, "--fit-to", logs[0].ofReplica);
      const [modelled, unfitted] = [fitted, await model(logs[1].ofSource)].map(
        ({ result }) => result.lag.max,
      );
      const seconds = [real, modelled, unfitted].map((micros) => (micros / 1e6).toFixed(2));
      console.log(
        `${workload.name}: real, fitted and unfitted lag ${seconds.join(", ")} s. ${fitted.fit.answer}`,
      );
      expect(real).toBeGreaterThan(1e6);
      expect(Math.max(modelled / real, real / modelled)).toBeLessThanOrEqual(2);
    }),
  ),
);

test.each(["mysql57", "mariadb"])("a %s replica scans once for each row", async (name) =>
  withMySql(name, await sourceOptions(), (source) =>
    withMySql(name, ["--server-id=2"], async (replica) => {
      await connectReplica(source, replica);
      await source.sql(`CREATE DATABASE shop; USE shop; ${NUMBERS};
        CREATE TABLE visits (id INT, seen INT); INSERT INTO visits SELECT n, 0 FROM numbers WHERE n < 20000 ORDER BY n`);
      await catchUp(source, replica);
      const rowsRead = async () =>
        Number((await replica.rows("SHOW GLOBAL STATUS LIKE 'Handler_read_rnd_next'"))[0][1]);
      const before = await rowsRead();
      await source.sql("UPDATE shop.visits SET seen = 1 WHERE id % 100 = 50");
      await catchUp(source, replica);
      const real = (await rowsRead()) - before;
      const { result } = await binlogscopeJson("simulate", "parallel-apply", ...(await source.logs()));
      const [{ scans, rows }] = result.scannedTables;
      expect((scans * rows) / 2 / real).toBeCloseTo(1, 1);
    }),
  ),
);

describe("write sets", () => {
  const SCHEMA = `CREATE DATABASE shop; USE shop; ${NUMBERS};
    CREATE TABLE users (id INT PRIMARY KEY, email VARCHAR(20) UNIQUE, visits INT);
    CREATE TABLE teams (id INT PRIMARY KEY, size INT);
    CREATE TABLE members (team INT, user INT, PRIMARY KEY (user, team), FOREIGN KEY (team) REFERENCES teams (id));
    CREATE TABLE hits (page INT); CREATE TABLE bulk (id INT PRIMARY KEY AUTO_INCREMENT, n INT);
    INSERT INTO teams SELECT n, 0 FROM numbers WHERE n < 50`;

  function statements(count) {
    const random = new Random(1);
    const below = (limit) => random.below(limit);
    const usual = [
      () => `INSERT IGNORE INTO users VALUES (${below(400)}, NULLIF('e${below(600)}', 'e1'), 0)`,
      () => `UPDATE users SET visits = visits + 1 WHERE id BETWEEN ${below(400)} AND 400 LIMIT 3`,
      () => `UPDATE IGNORE users SET email = 'e${below(600)}' WHERE id = ${below(400)}`,
      () => `DELETE FROM users WHERE id = ${below(400)}`,
      () => `INSERT IGNORE INTO members VALUES (${below(50)}, ${below(400)})`,
    ];
    const rare = [
      () => "INSERT INTO hits VALUES (1)",
      () => `UPDATE teams SET size = size + 1 WHERE id = ${below(50)}`,
      () =>
        `INSERT INTO bulk (n) SELECT d FROM digits, (SELECT 1 FROM members LIMIT 20) a, (SELECT 1 FROM teams) b`,
    ];
    const one = () => (below(60) === 0 ? rare[below(rare.length)] : usual[below(usual.length)])();
    const between = ["ALTER TABLE hits COMMENT 'x'", "FLUSH BINARY LOGS"];
    return Array.from({ length: count }, (_, at) =>
      at % 700 === 699
        ? between[(at % 1400) % 2 ? 0 : 1]
        : `BEGIN; ${one()}; ${below(2) ? one() : "DO 1"}; COMMIT`,
    ).join(";\n");
  }

  // With one client each transaction's commit-order parent is the one before, so the keys alone decide.
  test.each([
    ["mysql80", ["--binlog-transaction-dependency-tracking=WRITESET"]],
    ["mysql84", []],
    ["mysql96", []],
  ])("give the last_committed that %s logs, for 99% of transactions", (name, options) =>
    withMySql(name, options, async (server) => {
      await server.sql(`${SCHEMA}; ${statements(3000)}; FLUSH BINARY LOGS; ${statements(2000)}`);
      const { result } = await binlogscopeJson(
        "simulate",
        "parallel-apply",
        ...(await server.logs()),
        "--write-sets",
      );
      console.log(`${name}: ${result.writeSets.matching} of ${result.transactions} agree`);
      expect(result.writeSets.matching / result.transactions).toBeGreaterThanOrEqual(0.99);
      expect(result.curve.at(-1).ordered).toBeGreaterThan(1.3);
    }),
  );

  test("speed a commit-order log up as much as the server's own do", async () => {
    const speedUps = (tracking) =>
      withMySql("mysql80", [`--binlog-transaction-dependency-tracking=${tracking}`], async (server) => {
        await server.sql(`${SCHEMA}; ${statements(2000)}`);
        const { result } = await binlogscopeJson(
          "simulate",
          "parallel-apply",
          ...(await server.logs()),
          "--write-sets",
        );
        return [result, result.writeSets.result].map(({ curve }) => curve.at(-1).ordered);
      });
    const [[serial, whatIf], [real]] = await Promise.all(["COMMIT_ORDER", "WRITESET"].map(speedUps));
    expect(serial).toBeCloseTo(1, 1);
    expect(real).toBeGreaterThan(1.3);
    expect(whatIf / real).toBeCloseTo(1, 2);
  });
});

test.each([
  ["mysql57", []],
  ["mysql84", []],
  ["mysql84", ["--binlog-transaction-compression=ON"]],
  ["mariadb", []],
  ["mariadb118", []],
])("the cache curve of %s %s equals Binlog_cache_disk_use within 1%", (name, options) =>
  withMySql(name, options, async (server) => {
    await server.sql(
      "CREATE DATABASE shop; CREATE TABLE shop.notes (id INT PRIMARY KEY AUTO_INCREMENT, note LONGTEXT)",
    );
    const counters = async () =>
      (await server.rows("SHOW GLOBAL STATUS LIKE 'Binlog_cache%use'")).map(([, value]) => Number(value));
    for (const size of [4096, 12288, 32768, 131072]) {
      await server.sql(`SET GLOBAL binlog_cache_size = ${size}`);
      const random = new Random(size);
      // Sizes on both sides of the limit, in few large events and in many small ones.
      const transaction = () => {
        const parts = 1 + random.below(30);
        const insert = `INSERT INTO shop.notes (note) VALUES (REPEAT('x', ${random.below(Math.ceil((2.5 * size) / parts))}));`;
        return `BEGIN; ${insert.repeat(parts)} COMMIT;`;
      };
      const before = await counters();
      const log = await server.record(
        join(server.folder, "cache.binlog"),
        Array.from({ length: 600 }, transaction).join("\n"),
      );
      const [onDisk, all] = (await counters()).map((value, at) => value - before[at]);
      const { result } = await binlogscopeJson("simulate", "binlog-cache", log, "--cache-size", size);
      console.log(
        `${name}, ${size}: ${result.spill.transactions} of ${result.transactions} against ${onDisk} of ${all}`,
      );
      expect.soft(result.transactions).toBe(all);
      expect.soft(Math.abs(result.spill.transactions - onDisk)).toBeLessThanOrEqual(onDisk / 100);
    }
  }),
);
