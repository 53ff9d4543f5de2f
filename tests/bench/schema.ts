import { createWriteStream, existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ROOT } from "../../scripts/programs.ts";
import { commandPath, withMySql } from "../servers/harness/index.ts";
import { BENCH_DIR } from "./files.ts";
import { peakMemory, timeProgram } from "./native.ts";
import { alternate, atMost, figure, MIB, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

const SMALL_LOG = join(ROOT, "tests/fixtures/mysql84-boundaries.binlog");

/** 900 tables with a megabyte of rows each, in statements as long as mysqldump's. */
function* dumpWithData(): Generator<string> {
  const rows = Array.from(
    { length: 20_000 },
    (_, id) => `(${id},'it\\'s a row; of -- some /* length */ here')`,
  ).join();
  for (let at = 0; at < 900; at++)
    yield `CREATE TABLE \`t${at}\` (id INT PRIMARY KEY, note TEXT);\nINSERT INTO \`t${at}\` VALUES ${rows};\n`;
}

/** A log of so many statements: databases that come and go, among tables that stay and are altered. */
async function ddlLog(statements: number): Promise<string> {
  const path = join(BENCH_DIR, `ddl-${statements}.binlog`);
  if (existsSync(path)) return path;
  const round = (
    at: number,
  ) => `CREATE TABLE shop.t${at} (id INT) ENGINE = MEMORY; ALTER TABLE shop.t${at} ADD n INT;
    CREATE DATABASE d${at}; CREATE TABLE d${at}.t (id INT) ENGINE = MEMORY; DROP DATABASE d${at};`;
  const script = Array.from({ length: statements / 5 }, (_, at) => round(at)).join("\n");
  await withMySql("mariadb", ["--sync-frm=OFF"], async (server) => {
    renameSync(await server.record(`${path}.part`, `CREATE DATABASE shop; ${script}`), path);
  });
  return path;
}

/** Large dumps, and logs with much DDL. */
export const schema: Section = async ({ runs }) => {
  const [command, dump] = [commandPath(), join(BENCH_DIR, "with-data.sql")];
  mkdirSync(BENCH_DIR, { recursive: true });
  await pipeline(dumpWithData, createWriteStream(dump));
  const [few, many] = [await ddlLog(10_000), await ddlLog(100_000)];
  const row = table("Work", "Measured as", "Result");
  const memory = await peakMemory(command, "rows", SMALL_LOG, "--schema", dump);
  row(
    `A dump of ${figure(statSync(dump).size / 1e6)} MB`,
    "resident memory",
    ...atMost(memory / MIB, 64, " MiB"),
  );
  const time = await alternate(runs, {
    few: () => timeProgram(command, "sql", few),
    many: () => timeProgram(command, "sql", many),
  });
  const times = `${seconds(time.many)} against ${seconds(time.few)}`;
  row("Replay SQL for 100,000 DDL statements, against 10,000", times, ...atMost(time.many / time.few, 12));
};
