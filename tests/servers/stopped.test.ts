import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  binlogscopeJson,
  catchUp,
  connectReplica,
  MySql,
  sourceOptions,
  waitUntil,
} from "./harness/index.ts";

const SCHEMA = `DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop;
  CREATE TABLE users (id INT PRIMARY KEY, email VARCHAR(40) UNIQUE, visits INT UNSIGNED, note VARCHAR(300));
  CREATE TABLE orders (id INT PRIMARY KEY, user INT, FOREIGN KEY (user) REFERENCES users (id) ON DELETE CASCADE);
  CREATE TABLE hits (page VARCHAR(20), count INT);
  CREATE TABLE digits (d INT PRIMARY KEY); INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
  INSERT INTO users SELECT n, CONCAT('é', n, '@x'), 0, REPEAT('n', 200)
    FROM (SELECT a.d * 100 + b.d * 10 + c.d AS n FROM digits a, digits b, digits c) numbers WHERE n < 300;
  INSERT INTO hits VALUES ('a', 1), ('a', 1), ('a', 1), ('b', 2);
  UPDATE users SET visits = 4000000000 WHERE id = 7;`;

/** What goes wrong on the replica, what the source then does, and the first cell of the row that fails. */
const CASES = [
  {
    name: "an update of a missing row",
    drift: "DELETE FROM users WHERE id = 7",
    work: "BEGIN; INSERT INTO orders VALUES (1, 3); UPDATE users SET visits = visits + 1 WHERE id = 7; COMMIT",
    expected: { code: 1032, row: "7", history: ["insert", "update"], lost: /1 update in shop.users/ },
  },
  {
    name: "rows missing in several events of a large update",
    drift: "DELETE FROM users WHERE id IN (120, 121, 290)",
    work: "UPDATE users SET visits = 5 ORDER BY id",
    expected: { code: 1032, row: "120" },
  },
  {
    name: "a delete after a change of the key",
    drift: "DELETE FROM users WHERE id = 9",
    work: "BEGIN; UPDATE users SET id = 900 WHERE id = 8; DELETE FROM users WHERE id IN (9, 900); COMMIT",
    expected: { code: 1032, row: "9" },
  },
  {
    name: "equal rows of a table without a key",
    drift: "DELETE FROM hits WHERE page = 'a' LIMIT 2",
    work: "UPDATE hits SET count = 2 WHERE page = 'a'",
    expected: { code: 1032, row: "a", history: ["insert", "insert", "insert"] },
  },
  {
    name: "an insert whose primary key is taken",
    drift: "INSERT INTO users VALUES (501, 'stray', 1, '')",
    work: "INSERT INTO users VALUES (500, 'a', 1, ''), (501, 'b', 1, ''), (502, 'c', 1, '')",
    expected: { code: 1062, row: "501", printed: /stray/ },
  },
  {
    name: "an update to a unique value that is taken",
    drift: "INSERT INTO users VALUES (600, 'Taken', 1, 'stray')",
    work: `BEGIN; UPDATE users SET email = 'x' WHERE id = 1; UPDATE users SET email = 'é1@x' WHERE id = 2;
      UPDATE users SET email = 'taken' WHERE id = 3; COMMIT`,
    expected: { code: 1062, row: "3", printed: /stray/ },
  },
];

const SETUPS = [
  { name: "mysql84", label: "", options: [] },
  { name: "mysql84", label: "compressed", options: ["--binlog-transaction-compression=ON"] },
  {
    name: "mysql80",
    label: "no GTIDs, one thread",
    options: ["--gtid-mode=OFF", "--slave-parallel-workers=0"],
  },
  { name: "mysql57", label: "", options: [] },
  { name: "mariadb", label: "", options: [] },
  { name: "mariadb118", label: "parallel", options: ["--slave-parallel-threads=4"] },
];

describe.each(SETUPS)("$name $label", ({ name, options }) => {
  const word = name === "mysql84" ? "REPLICA" : "SLAVE";
  // This build of MySQL 5.7 has no texts for its errors.
  const stoppedBy = (complaint) => (name === "mysql57" ? "ERROR 1231" : `STOPPED: ${complaint}`);
  let source, replica;
  beforeAll(async () => {
    [source, replica] = await Promise.all([
      MySql.start(name, [...(await sourceOptions()), ...options]),
      MySql.start(name, ["--server-id=2", "--relay-log-purge=0", "--max-relay-log-size=65536", ...options]),
    ]);
    await connectReplica(source, replica);
  });
  afterAll(() => Promise.all([source.stop(), replica.stop()]));

  const contents = (server) =>
    server.sql("USE shop; SELECT * FROM users; SELECT * FROM orders; SELECT * FROM hits ORDER BY 1, 2");
  const status = async (...flags) =>
    (await replica.runClient(`SHOW ${word} STATUS`, ...flags)).stdout.toString();

  async function stop({ drift, work }) {
    await source.sql(`FLUSH BINARY LOGS; ${SCHEMA}`);
    await catchUp(source, replica);
    await replica.sql(`SET sql_log_bin = 0; USE shop; ${drift}`);
    await source.sql(`FLUSH BINARY LOGS; USE shop; ${work}; INSERT INTO hits VALUES ('later', 1)`);
    await waitUntil("the replica stops", async () => /_SQL_Running: No/.test(await status("--vertical")), 30);
    const errors = (await readFile(join(replica.folder, "error.log"), "utf8")).split("\n");
    const relay = (await readdir(replica.dataDir)).filter((file) => /^relay\.\d+$/.test(file));
    return {
      texts: [
        errors.findLast((line) => line.includes("Could not execute")),
        ...(await Promise.all([status("--vertical"), status("--table"), status("--batch")])),
      ],
      logs: [await source.logs(), relay.map((file) => join(replica.dataDir, file))],
    };
  }

  async function explain(text, files) {
    const path = join(replica.folder, "pasted.txt");
    await writeFile(path, text);
    return binlogscopeJson("explain", ...files, "--error-file", path);
  }

  // The script that is run comes from each kind of text and of log in turn.
  test.each(CASES.map((each, turn) => ({ ...each, turn })))("$name", async ({ expected, turn, ...each }) => {
    const { texts, logs } = await stop(each);
    const answers = [];
    for (const text of texts) for (const files of logs) answers.push(await explain(text, files));
    for (const { errorCode, transaction, total, rows, refusal } of answers) {
      expect([errorCode, refusal, transaction.rows]).toEqual([
        expected.code,
        null,
        answers[0].transaction.rows,
      ]);
      const cells = rows.map((row) => (row.before ?? row.after)[0].text);
      // Only part of a large transaction is shown if the text does not tell its event.
      if (total === rows.length) expect(cells).toContain(expected.row);
    }
    const [{ history, skipping, total }] = answers;
    if (expected.history) expect(history.rows.slice(0, 3).map((row) => row.op)).toEqual(expected.history);
    if (expected.lost) expect(skipping).toMatch(expected.lost);
    if (expected.code === 1062 && name !== "mysql57") expect(total).toBe(1);

    const { sql } = answers[(turn * 3) % answers.length];
    const before = await contents(source);
    expect((await source.runClient(sql, "--force")).stderr).toMatch(stoppedBy("this is the source"));
    expect(await contents(source)).toBe(before);

    const run = await replica.runClient(sql);
    expect([run.stderr, run.status]).toEqual(["", 0]);
    if (expected.printed) expect(run.stdout.toString()).toMatch(expected.printed);
    await catchUp(source, replica);
    expect(await contents(replica)).toBe(before);

    expect((await replica.runClient(sql, "--force")).stderr).toMatch(stoppedBy("this server"));
    expect(await contents(replica)).toBe(before);
  });

  test("the replica's own binlog is not taken for the source's, and a trigger stops the script", async () => {
    const { texts, logs } = await stop(CASES[0]);
    await replica.sql(
      "SET sql_log_bin = 0; CREATE TRIGGER shop.t AFTER INSERT ON shop.users FOR EACH ROW SET @a = 1",
    );
    for (const text of texts)
      await expect(explain(text, await replica.logs())).rejects.toThrow(/Open the source's/);
    const { sql } = await explain(texts[0], logs[0]);
    expect((await replica.runClient(sql, "--force")).stderr).toMatch(stoppedBy("a trigger"));
    expect(await replica.value("SELECT COUNT(*) FROM shop.users WHERE id = 7")).toBe("0");
  });
});
