import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  binlogscope,
  binlogscopeLines,
  capture,
  commandPath,
  execute,
  MySql,
  mysqlProgram,
} from "./harness/index.ts";
import { Random } from "./random.ts";
import { DATABASE, quoteName, randomTables, randomTransactions, text } from "./rows/tables.ts";

const SESSION = "SET sql_mode = '', time_zone = '+05:30';";
const SEEDS = (process.env.ROWS_SEEDS ?? "1,2").split(",").map(Number);

describe.each(["mysql84", "mariadb"] as const)("%s", (name) => {
  const mariadb = name === "mariadb";
  let server: MySql;
  beforeAll(async () => {
    // With GTIDs, MySQL forbids the mix of engines that makes it log what is rolled back.
    const gtids = mariadb ? [] : ["--gtid-mode=OFF", "--enforce-gtid-consistency=OFF"];
    server = await MySql.start(name, ["--default-time-zone=-08:00", ...gtids]);
  });
  afterAll(() => server.stop());

  const path = (file: string) => join(server.folder, file);

  /** As a user would: the stock client with no options, so not in binary mode, and in another charset. */
  async function run(script: Buffer) {
    const login = [
      "--no-defaults",
      "--user=root",
      `--socket=${server.socket}`,
      "--default-character-set=latin1",
    ];
    await capture(mysqlProgram(name, "mysql"), login, { input: script });
  }

  async function dumpSchema() {
    const databases = await server.rows("SHOW DATABASES LIKE 'shop%'");
    await writeFile(path("schema.sql"), await server.mysqldump("--no-data", "-B", ...databases.flat()));
    return ["--schema", path("schema.sql")];
  }

  async function runSuggestedCommand(log: string, ...filter: string[]) {
    const command = (await binlogscope("slice", log, ...filter, "--command")).toString();
    const env = {
      ...process.env,
      PATH: `${dirname(mysqlProgram(name, "mysqlbinlog"))}:${process.env.PATH ?? ""}`,
    };
    return capture("sh", ["-c", command], { env });
  }

  test("the suggested command prints the same scattered transactions as a slice holds", async () => {
    const log = fileURLToPath(new URL(`../fixtures/${name}-boundaries.binlog`, import.meta.url));
    const listed = await binlogscopeLines<{ gtid: string }>("transactions", log, "--table", "b");
    const gtidsIn = (output: Buffer) =>
      [...output.toString().matchAll(/(?:GTID_NEXT= '|\tGTID )([\w-]+[:-][\w:]+)/g)].map((match) => match[1]);
    await binlogscope("slice", log, "--table", "b", "--output", path("scattered"));
    expect(listed.length).toBeGreaterThan(2);
    expect(gtidsIn(await server.mysqlbinlog(path("scattered")))).toEqual(listed.map(({ gtid }) => gtid));
    expect(gtidsIn(await runSuggestedCommand(log, "--table", "b"))).toEqual(listed.map(({ gtid }) => gtid));
  });

  test.each(SEEDS)("replay, undo and a slice give the tables' contents (seed %i)", async (seed) => {
    const random = new Random(seed);
    const tables = randomTables(random, mariadb);
    const contents = () =>
      server.sql(`${tables.map((table) => table.query).join("")} SELECT COUNT(*) FROM ${DATABASE}.journal`);
    await server.sql(`${SESSION} DROP DATABASE IF EXISTS ${DATABASE}; CREATE DATABASE ${DATABASE};
      CREATE TABLE ${DATABASE}.journal (n INT) ENGINE = MyISAM;
      ${tables.map((table) => table.definition + table.insert(random) + table.insert(random)).join("\n")}`);
    const schema = await dumpSchema();
    const first = await contents();

    let middle = { contents: "", position: "" };
    const log = await server.record(path("log's $(x).000001"), async () => {
      await server.sql(SESSION + randomTransactions(random, tables, 150));
      const [status] = await server.rows(mariadb ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS");
      middle = { contents: await contents(), position: status?.[1] ?? "" };
      const compression = mariadb ? "" : "SET binlog_transaction_compression = ON;";
      await server.sql(SESSION + compression + randomTransactions(random, tables, 150));
    });
    const last = await contents();
    expect(new Set([first, middle.contents, last]).size).toBe(3);

    const afterSql = async (...flags: string[]) => {
      await run(await binlogscope("sql", log, ...schema, ...flags));
      return contents();
    };
    expect(await afterSql("--undo")).toBe(first);
    expect(await afterSql()).toBe(last);
    expect(await afterSql("--undo", "--batch")).toBe(first);
    expect(await afterSql("--batch", "--packet-size", "4KiB")).toBe(last);

    const secondHalf = ["--start-position", middle.position];
    expect(await afterSql("--undo", ...secondHalf)).toBe(middle.contents);
    await writeFile(path("slice"), await binlogscope("slice", log, ...secondHalf));
    await server.sql(await server.mysqlbinlog("--verify-binlog-checksum", path("slice")));
    expect(await contents()).toBe(last);

    expect(await afterSql("--undo", ...secondHalf)).toBe(middle.contents);
    await server.sql(await runSuggestedCommand(log, ...secondHalf));
    expect(await contents()).toBe(last);
  });

  test("column names follow random ALTER TABLE statements, and the log replays with them", async () => {
    const random = new Random(3);
    const expected: string[][] = [];
    const log = await server.record(path("alter.000001"), async () => {
      await server.sql("CREATE DATABASE altered; CREATE TABLE altered.t (id SERIAL, a INT, b INT, c INT)");
      let columns = ["id", "a", "b", "c"];
      for (let step = 0; step < 60; step++) {
        const others = columns.filter((column) => column !== "id").map(quoteName);
        const [one, two] = [random.pick(others), random.pick(others)];
        const fresh = quoteName(`n\`${step}`);
        const place = random.pick(["", "FIRST", "AFTER id", one === two ? "" : `AFTER ${two}`]);
        const clause = random.pick([
          `ADD ${fresh} INT UNSIGNED DEFAULT 4000000000 ${place}`,
          `ADD (${fresh} TEXT CHARACTER SET latin1, z${step} ENUM('a,', 'b)')), COMMENT 'DROP a'`,
          `CHANGE COLUMN ${one} ${fresh} VARCHAR(40) ${place}`,
          `modify ${one} tinytext ${place}, add ${fresh} int first`,
          one === two ? "ENGINE = InnoDB" : `RENAME COLUMN ${one} TO ${two}, RENAME COLUMN ${two} TO ${one}`,
          others.length > 2 ? `DROP ${one}` : "FORCE",
          "CONVERT TO CHARACTER SET utf8mb3",
        ]);
        const rows = await server.rows(`${SESSION} USE altered; ALTER TABLE t ${clause};
          INSERT INTO t () VALUES (); SHOW COLUMNS FROM t`);
        columns = rows.map(([column = ""]) => column);
        expected.push(columns);
      }
    });
    const changes = await binlogscopeLines<{ after: object }>("rows", log);
    expect(changes.map(({ after }) => Object.keys(after))).toEqual(expected);
    await expectReplayToRebuild("altered", log, "SELECT * FROM t ORDER BY id");
  });

  async function expectReplayToRebuild(database: string, log: string, query: string) {
    const contents = await server.sql(`USE ${database}; ${query}`);
    for (const flags of [[], ["--batch"]]) {
      await server.sql(`DROP DATABASE ${database}`);
      await run(await binlogscope("sql", log, ...flags));
      expect(await server.sql(`USE ${database}; ${query}`)).toBe(contents);
    }
  }

  async function expectRefusal(log: string, flags: string[], reason: RegExp) {
    const { status, stdout, stderr } = await execute(commandPath(), ["sql", log, ...flags]);
    expect({ status, written: stdout.length }).toEqual({ status: 1, written: 0 });
    expect(stderr).toMatch(reason);
  }

  test("statements replay in the session that they first ran in", async () => {
    const script = `${SESSION} CREATE DATABASE said; USE said;
      CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, v VARBINARY(80));
      CREATE TABLE kept (n INT) ENGINE = MyISAM;
      DELIMITER //
      CREATE PROCEDURE p() BEGIN SELECT ';;'; SELECT 2; END//
      DELIMITER ;
      INSERT INTO t (v) VALUES ('a row');
      CREATE TABLE copy AS SELECT * FROM t;
      SET binlog_format = STATEMENT, auto_increment_increment = 5, lc_time_names = de_DE;
      SET @s = ${text("É'")} COLLATE utf8mb4_bin, @d = -1.50, @r = 0.1e0, @u = 18446744073709551615, @n = NULL;
      INSERT INTO t (v) VALUES (@s), (@s = 'é'''), (@d), (@r), (@u), (@n), (RAND()), (NOW(6));
      INSERT INTO t (v) VALUES (LAST_INSERT_ID()), (MONTHNAME('2024-03-01')), ('\x1b[2J;\r\n\\\\! exit');
      SET NAMES latin1; INSERT INTO t (v) VALUES ('é'); SET NAMES utf8mb4;
      SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'; INSERT INTO "t" (v) VALUES ('\\'); SET sql_mode = '';
      BEGIN; INSERT INTO t (v) VALUES ('stays'); SAVEPOINT s; INSERT INTO t (v) VALUES ('undone');
      INSERT INTO kept VALUES (1); ROLLBACK TO s; COMMIT;
      SET binlog_format = ROW; INSERT INTO t (v) VALUES ('\\\\'); SET binlog_format = STATEMENT;
      BEGIN; INSERT INTO t (v) VALUES ('undone'); INSERT INTO kept VALUES (2); ROLLBACK;`;
    const log = await server.record(path("said.000001"), script);
    const query = "SELECT id, HEX(v) FROM t; SELECT * FROM kept; SELECT * FROM copy; CALL p()";
    await expectReplayToRebuild("said", log, query);
    await expectRefusal(log, ["--undo"], /DDL/);
    await expectRefusal(log, ["--undo", "--operation", "statement"], /statement/);
  });

  test("minimal images replay, but are not undone", async () => {
    const partial = mariadb ? "" : "SET binlog_row_value_options = PARTIAL_JSON;";
    const script = `CREATE DATABASE slim; USE slim; SET binlog_row_image = MINIMAL; ${partial}
      CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 3, j JSON);
      INSERT INTO t (id, j) VALUES (1, JSON_OBJECT('a', JSON_ARRAY(1, 2), 'b', 0, 'pad', REPEAT('p', 300))), (2, NULL);
      UPDATE t SET j = JSON_REMOVE(JSON_SET(j, '$.a[0]', 'it''s', '$.a[5]', 1.50, '$."c d"', 1), '$.b');
      UPDATE t SET n = NULL WHERE id = 1; DELETE FROM t WHERE id = 2;`;
    const log = await server.record(path("slim.000001"), script);
    await expectReplayToRebuild("slim", log, "SELECT * FROM t");
    await expectRefusal(log, ["--undo", "--operation", "update,delete"], /binlog_row_image/);
  });

  test("foreign keys cascade in a replay as they first did", async () => {
    const script = `CREATE DATABASE linked; USE linked;
      CREATE TABLE parent (id INT PRIMARY KEY);
      CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE);
      CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id));
      INSERT INTO parent VALUES (1), (2); INSERT INTO child VALUES (1, 1), (2, 2); DELETE FROM parent WHERE id = 1;
      INSERT INTO tree VALUES (1, NULL), (2, 1), (3, 2); DELETE FROM tree WHERE id > 1 ORDER BY id DESC;
      SET foreign_key_checks = 0; INSERT INTO child VALUES (3, 9); DELETE FROM parent;`;
    const log = await server.record(path("linked.000001"), script);
    await expectReplayToRebuild("linked", log, "SELECT * FROM child; SELECT * FROM tree");
  });
});
