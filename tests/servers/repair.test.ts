/** What a repair's script does when things go wrong, and the cases in which it cannot equal a twin. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../../scripts/programs.ts";
import { built, serverAnswers } from "../engine/fixtures.ts";
import { commandPath, execute, MySql, type MySqlName, withMySql } from "./harness/index.ts";

const SERVERS = (process.env.REPAIR_SERVERS ?? "mysql84,mariadb").split(",") as MySqlName[];
const T = `CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) UNIQUE, n INT UNSIGNED);
  INSERT INTO t VALUES (1, 'a', 10), (2, 'b', 20), (3, 'c', 30), (4, 'd', 40);`;
const WHOLE = ["1 a 10", "2 b 20", "3 c 30", "4 d 40"];
const child = (rule) =>
  `CREATE TABLE child (id INT PRIMARY KEY, t INT, n INT, FOREIGN KEY (t) REFERENCES t (id) ${rule});`;

describe.each(SERVERS)("on %s", (name) => {
  let server: MySql;
  beforeAll(async () => (server = await MySql.start(name, ["--max-allowed-packet=4M"])) && undefined);
  afterAll(() => server.stop());

  const sql = (text) => server.sql(`USE shop; ${text}`);
  const rows = async (table = "t") =>
    (await server.rows(`SELECT * FROM shop.${table}`)).map((row) => row.join(" ")).sort();

  /** Gives a function that makes the repair from the log and the tables as they are when it is called. */
  async function incident(setup, mistake, later = "") {
    await server.sql(
      `DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop; ${setup} FLUSH BINARY LOGS`,
    );
    const log = await server.currentLog();
    await sql(`BEGIN; ${mistake}; COMMIT`);
    const gtid = await server.lastGtid();
    await sql(later);
    return async (...flags) => {
      const dump = join(server.folder, "schema.sql");
      await writeFile(dump, await server.mysqldump("--no-data", "--no-tablespaces", "-B", "shop"));
      const args = ["repair", log, "--schema", dump, "--include-gtids", gtid, ...flags];
      const { status, stdout, stderr } = await execute(commandPath(), args);
      const run = (...options) => server.runClient(stdout, ...options);
      const apply = async () => expect(await run()).toMatchObject({ status: 0, stderr: "" });
      return { status, script: stdout, said: stderr, run, apply };
    };
  }

  test.each([1, 2, 4])("a write to row %i after the log stops all of it, also under --force", async (id) => {
    const repair = await incident(T, "UPDATE t SET n = 0");
    const [{ run }, moved] = [await repair(), await repair("--list-moved")];
    await sql(`UPDATE t SET v = UPPER(v) WHERE id = ${id}`);
    const before = await rows();
    expect(await run()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("not as the log left it"),
    });
    expect((await run("--force")).stdout.toString()).toContain("The repair has FAILED.");
    expect((await moved.run()).stdout.toString()).toBe(`moved\nshop.t:${id}\n`);
    expect(await rows()).toEqual(before);
  });

  test("a statement that fails under --force stops all of it", async () => {
    const repair = await incident(T, "UPDATE t SET v = NULL");
    const { run } = await repair();
    await sql("INSERT INTO t VALUES (5, 'b', 0)");
    const before = await rows();
    expect((await run("--force")).stderr).toContain("Duplicate entry");
    expect(await rows()).toEqual(before);
  });

  test("a script cut at any byte does all or nothing", async () => {
    const repair = await incident(
      T,
      "UPDATE t SET n = 0 WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (5, 'e', 5)",
    );
    const [{ script }, damaged] = [await repair(), await rows()];
    const [session, commit] = [await server.session("shop"), script.indexOf("EXECUTE repair_end") + 18];
    for (let bytes = script.indexOf("BEGIN;"); bytes < commit; bytes++) {
      await server.runClient(script.subarray(0, bytes), "--force");
      const [found] = await session.query({ sql: "SELECT * FROM t ORDER BY id", rowsAsArray: true });
      expect(
        found.map((row) => row.join(" ")),
        script.toString("utf8", 0, bytes),
      ).toEqual(damaged);
    }
    await server.runClient(script.subarray(0, commit));
    expect(await rows()).toEqual(WHOLE);
  });

  test("chunks stop at a moved row, and go on from there", async () => {
    const repair = await incident(T, "UPDATE t SET n = n - 1");
    const { run, apply } = await repair("--chunk-rows", "1");
    await sql("UPDATE t SET v = 'moved' WHERE id = 2");
    await run("--force");
    expect(await rows()).toEqual(["1 a 9", "2 moved 19", "3 c 30", "4 d 40"]);
    await sql("UPDATE t SET v = 'b' WHERE id = 2; UPDATE t SET n = 29 WHERE id = 3");
    await apply();
    expect(await rows()).toEqual(["1 a 10", "2 b 20", "3 c 29", "4 d 40"]);
  });

  test("a repair that is in the log is not done again", async () => {
    const repair = await incident(T, "UPDATE t SET n = n - 5", "UPDATE t SET n = n + 5 WHERE id < 3");
    await (await repair("--additive", "shop.t.n", "--leave-row", "shop.t:2")).apply();
    await sql("UPDATE t SET n = n + 1 WHERE id = 3");
    await (await repair("--additive", "shop.t.n")).apply();
    expect(await rows()).toEqual(["1 a 15", "2 b 25", "3 c 31", "4 d 40"]);
  });

  test("rows without a key come back once", async () => {
    const repair = await incident(
      "CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (1), (1);",
      "DELETE FROM t LIMIT 2",
    );
    const { apply, said } = await repair();
    await apply();
    await apply();
    expect([await rows(), said]).toEqual([["1", "1", "1"], expect.stringContaining("no key")]);
    expect(await repair()).toMatchObject({ status: 1, script: Buffer.alloc(0) });
  });

  const EDITED = [
    "UPDATE t SET n = 0, v = CONCAT(v, v) WHERE id < 3",
    "UPDATE t SET n = 7, v = 'new' WHERE id = 1",
  ];
  test.each([
    [[], ["1 new 7", "2 b 20"]],
    [
      ["--overwrite", "t.v"],
      ["1 a 7", "2 b 20"],
    ],
    [
      ["--overwrite-row", "shop.t:1"],
      ["1 a 10", "2 b 20"],
    ],
    [
      ["--leave", "shop.t.n"],
      ["1 new 7", "2 b 0"],
    ],
    [
      ["--only", "shop.t.n"],
      ["1 new 7", "2 bb 20"],
    ],
    [
      ["--leave-row", "shop.t:2"],
      ["1 new 7", "2 bb 0"],
    ],
    [
      ["--key", "1", "--additive", "shop.t.n"],
      ["1 new 17", "2 bb 0"],
    ],
  ])("the choice %j", async (flags, wanted) => {
    await (await (await incident(T, ...EDITED))(...flags)).apply();
    expect((await rows()).slice(0, 2)).toEqual(wanted);
  });

  test.each([
    [
      "a later row has the key",
      "",
      "DELETE FROM t WHERE id = 1",
      "INSERT INTO t VALUES (1, 'x', 1)",
      "t",
      "1 x 1",
    ],
    [
      "kept for later changes",
      "",
      "INSERT INTO t VALUES (0, 'x', 1)",
      "UPDATE t SET n = 2 WHERE id = 0",
      "t",
      "0 x 2",
    ],
    [
      "another row now has",
      "",
      "DELETE FROM t WHERE id = 1",
      "INSERT INTO t VALUES (0, 'a', 1)",
      "t",
      "0 a 1",
    ],
    [
      "n beyond repair",
      "",
      "UPDATE t SET n = 99 WHERE id = 1",
      "UPDATE t SET n = n - 50 WHERE id = 1",
      "t",
      "1 a 49",
    ],
    [
      "the log lacks old values",
      "",
      "SET binlog_row_image = MINIMAL; DELETE FROM t WHERE id = 1",
      "",
      "t",
      "2 b 20",
    ],
    [
      "rows that stay refer",
      child("ON DELETE CASCADE"),
      "INSERT INTO t VALUES (0, 'x', 1)",
      "INSERT INTO child VALUES (1, 0, 0)",
      "child",
      "1 0 0",
    ],
    [
      "the parent row is gone",
      `${child("")} INSERT INTO child VALUES (1, 1, 0), (2, 2, 0);`,
      "DELETE FROM child WHERE id = 1",
      "DELETE FROM t WHERE id = 1",
      "child",
      "2 2 0",
    ],
  ])("a row stays, and the repair says: %s", async (reason, setup, mistake, later, table, first) => {
    const { apply, said } = await (await incident(T + setup, mistake, later))("--additive", "shop.t.n");
    await apply();
    expect([said, (await rows(table))[0]]).toEqual([expect.stringContaining(reason), first]);
  });

  test("a restored key takes along its old children, and those that came since", async () => {
    const setup = `${T} ${child("ON UPDATE CASCADE")} INSERT INTO child VALUES (1, 1, 5);`;
    const mistake = `SET foreign_key_checks = 0; UPDATE t SET id = 9 WHERE id = 1; UPDATE child SET t = 9`;
    const repair = await incident(setup, mistake, "INSERT INTO child VALUES (2, 9, 6)");
    await (await repair("--chunk-rows", "1")).apply();
    expect([await rows(), await rows("child")]).toEqual([WHOLE, ["1 1 5", "2 1 6"]]);
  });

  test("a row that a later cascade took stays away, and the others are repaired", async () => {
    const setup = `${T} ${child("ON DELETE CASCADE")} INSERT INTO child VALUES (1, 1, 5), (2, 2, 5);`;
    await (await (await incident(setup, "UPDATE child SET n = 0", "DELETE FROM t WHERE id = 1"))()).apply();
    expect(await rows("child")).toEqual(["2 2 5"]);
  });

  test.each(["in the dump", "newer than the dump"])(
    "no delete cascades to a later row by a key that is %s",
    async (key) => {
      const [known, unknown] =
        key === "in the dump" ? [child("ON DELETE CASCADE"), ""] : ["", child("ON DELETE CASCADE")];
      const { run } = await (await incident(T + known, "INSERT INTO t VALUES (5, 'e', 5)"))();
      await sql(`${unknown} INSERT INTO child VALUES (1, 5, 0)`);
      expect((await run("--force")).stderr).toContain("STOPPED");
      expect(await rows("child")).toEqual(["1 5 0"]);
    },
  );

  test("later minimal images are followed", async () => {
    const later =
      "SET binlog_row_image = MINIMAL; UPDATE t SET id = 9 WHERE id = 1; UPDATE t SET n = n + 1 WHERE id = 9";
    const { apply, said } = await (await incident(T, "UPDATE t SET n = 0", later))("--additive", "shop.t.n");
    await apply();
    expect([await rows(), said]).toEqual([
      [...WHOLE.slice(1), "9 a 11"],
      expect.stringContaining("leave columns out"),
    ]);
  });

  test("a later statement-format change is named, and stops the script unless an image shows it", async () => {
    const repair = await incident(
      T,
      "UPDATE t SET n = 0",
      "SET binlog_format = STATEMENT; UPDATE t SET n = 7 WHERE id = 1",
    );
    const { run, said } = await repair();
    expect([(await run()).status, said]).toEqual([1, expect.stringContaining("statement format")]);
    await sql("UPDATE t SET v = 'x' WHERE id = 1");
    await (await repair()).apply();
    expect(await rows()).toEqual(["1 x 7", ...WHOLE.slice(1)]);
  });

  test("triggers and tables that are not transactional are named", async () => {
    const setup = `${T} ALTER TABLE t ENGINE = MyISAM; CREATE TRIGGER note BEFORE UPDATE ON t FOR EACH ROW SET @n = 1;`;
    const { apply, said } = await (await incident(setup, "UPDATE t SET n = 0"))();
    await apply();
    expect(said).toMatch(/not transactional.*shop\.t\.\n.*Triggers.*shop\.t\./);
    expect(await rows()).toEqual(WHOLE);
  });

  test("values near max_allowed_packet are guarded and restored", async () => {
    const setup =
      "CREATE TABLE t (id INT PRIMARY KEY, b LONGBLOB); INSERT INTO t VALUES (1, REPEAT(X'FF', 3e6)), (2, 'x');";
    await (await (await incident(setup, "UPDATE t SET b = REPEAT(X'FE', 3e6)"))()).apply();
    expect(await rows("t WHERE b = 'x'")).toEqual(["2 x"]);
    expect(await sql("SELECT b = REPEAT(X'FF', 3e6) FROM t WHERE id = 1")).toBe("1\n");
  });
});

test("the package's repair of the sample's finding runs on the sample's database", () =>
  withMySql("mysql84", [], async (server) => {
    const path = join(ROOT, "web/app/sample.binlog");
    const log = await built.open(path);
    const text = (stream) => new Response(stream).text();
    await server.sql(await text(log.export({ format: "replaySql" })));
    const { transactions } = (await log.summary()).findings.find(({ code }) => code === "massChange");
    const script = await text(log.repair({ filter: { transaction: transactions[0] } }));
    await log.close();
    expect(await server.runClient(script)).toMatchObject({ status: 0 });

    const { pricesBefore, pricesAtEnd } = serverAnswers("sample");
    const wanted = Object.entries(pricesAtEnd).map(([id, price]) => [
      id,
      price === "0.00" ? pricesBefore[id] : price,
    ]);
    expect(await server.rows("SELECT id, price FROM shop.products")).toEqual(wanted);
  }));
