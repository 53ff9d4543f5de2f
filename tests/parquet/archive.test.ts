/** The example's job on Spark in local mode, and its README's queries in DuckDB, against the command's counts. */

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { output, ROOT } from "../../scripts/programs.ts";
import { pythonWith } from "../../scripts/python.ts";
import { binlogscopeLines, commandPath, execute } from "../servers/harness/index.ts";

const EXAMPLE = join(ROOT, "examples/spark");
const programs = pythonWith("duckdb", "pytz", "pyspark");
const folder = mkdtempSync(join(tmpdir(), "binlogscope-spark-"));
const archive = join(folder, "archive");
afterAll(() => rmSync(folder, { recursive: true }));

// They have a table whose name starts with an underscore, one that changes its shape, and work that was rolled back.
const LOGS = [
  "web/app/sample.binlog",
  "tests/fixtures/pitfalls/search.binlog",
  "tests/fixtures/findings/mysql84-causes.binlog",
  "tests/fixtures/mysql84-boundaries.binlog",
].map((path) => join(ROOT, path));

function submit(...args) {
  const env = { ...process.env, PATH: programs + delimiter + process.env.PATH, SPARK_LOCAL_IP: "127.0.0.1" };
  const flags = [
    "--master",
    "local[2]",
    "--conf",
    "spark.ui.enabled=false",
    "--conf",
    "spark.sql.shuffle.partitions=2",
  ];
  return execute(join(programs, "spark-submit"), [...flags, join(EXAMPLE, "archive.py"), archive, ...args], {
    env,
    cwd: folder,
  });
}

async function ask(...args) {
  const { status, stdout, stderr } = await submit(...args);
  expect(status, String(stderr)).toBe(0);
  const lines = stdout.toString().split("\n");
  return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
}

function askDuckDb(at) {
  const query = [...readFileSync(join(EXAMPLE, "README.md"), "utf8").matchAll(/```sql(.*?)```/gs)][at][1];
  const script =
    "import duckdb, json, sys; print(json.dumps(duckdb.sql(sys.argv[1]).fetchall(), default=str))";
  return JSON.parse(output(join(programs, "python"), ["-c", script, query], { cwd: folder }));
}

const changes = [];
beforeAll(async () => {
  for (const log of LOGS) for (const change of await binlogscopeLines("rows", log)) changes.push(change);
  const flags = ["--binlogscope", commandPath()];
  // The first run fails on one log and lacks another.
  expect((await submit("load", ...LOGS.slice(1), join(folder, "missing"), ...flags)).status).toBe(1);
  expect(readdirSync(archive)).toContain("shop");
  await ask("load", ...LOGS, ...flags);
});

test("growth by day counts each committed change once", async () => {
  const expected = {};
  for (const { schema, table, op, time } of changes.filter((change) => !change.rolledBack)) {
    const key = [new Date(time / 1000).toISOString().slice(0, 10), schema, table].join(" ");
    expected[key] = (expected[key] ?? 0) + { insert: 1, update: 0, delete: -1 }[op];
  }
  const inSpark = (await ask("growth")).map(({ day, schema, table, grew }) => [day, schema, table, grew]);
  for (const rows of [inSpark, askDuckDb(0)])
    expect(Object.fromEntries(rows.map((row) => [row.slice(0, 3).join(" "), row[3]]))).toEqual(expected);
});

const historyOf = (table, id) =>
  changes
    .filter((it) => it.table === table && [it.before?.id, it.after?.id].includes(id))
    .map(({ gtid, op }) => [gtid, op]);

test("a row's history is found across the shapes of its table", async () => {
  const found = await ask("history", "shop/account", "id=1");
  expect(found.length).toBeGreaterThan(3);
  expect(found.map(({ gtid, op }) => [gtid, op])).toEqual(historyOf("account", "1"));
  expect(askDuckDb(1).map(([, gtid, op]) => [gtid, op])).toEqual(historyOf("orders", "42"));
});
