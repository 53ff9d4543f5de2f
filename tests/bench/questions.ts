import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { commandPath, withMySql } from "../servers/harness/index.ts";
import { BENCH_DIR, benchFile, BULK_SCHEMA } from "./files.ts";
import { peakMemory, timeProgram } from "./native.ts";
import { alternate, atMost, MIB, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

const ARCHIVE = join(BENCH_DIR, "parquet");

/** Each time is of the whole command, opening included. */
export const questions: Section = async ({ runs }) => {
  const [command, bulk] = [commandPath(), ["rows", await benchFile("bulk"), "--schema", BULK_SCHEMA]];
  const counting = (condition: string, by: string) => [
    ...bulk,
    "--where",
    condition,
    "--count-by",
    by,
    "--json",
  ];
  const count = counting("balance > 99000", "email");
  const tests = counting("balance > 50000 AND email LIKE 'update1%'", "balance > 75000");
  const parquet = [...bulk, "--parquet", ARCHIVE];
  const time = await alternate(runs, {
    json: () => timeProgram(command, ...bulk, "--json"),
    count: () => timeProgram(command, ...count),
    tests: () => timeProgram(command, ...tests),
    parquet: () => timeProgram(command, ...parquet),
  });
  const row = table("On bulk", "Measured", "`rows --json`", "Result");
  for (const [name, args, own, target] of [
    ["One comparison, and a count by a column", count, time.count, 0.5],
    ["Two tests, and a count by a third", tests, time.tests, 0.5],
    ["Parquet", parquet, time.parquet, 3],
  ] as const) {
    row(name, seconds(own), seconds(time.json), ...atMost(own / time.json, target));
    row("Its memory", "", "", ...atMost((await peakMemory(command, ...args)) / MIB, 256, " MiB"));
  }
  rmSync(ARCHIVE, { recursive: true });
};

const EXPORTS = {
  JSON: ["rows", "--json"],
  CSV: ["rows", "--csv"],
  Text: ["rows"],
  Parquet: ["rows", "--parquet", ARCHIVE],
  "Replay SQL": ["sql"],
  "Undo SQL": ["sql", "--undo"],
  Slice: ["slice", "--output", join(ARCHIVE, "slice")],
};

/** A text with quotes and line breaks, and a binary value, are each inserted and deleted. */
export const largeValues: Section = ({ runs }) =>
  withMySql(
    "mysql84",
    ["--max-allowed-packet=1G", "--binlog-row-metadata=FULL", "--innodb-redo-log-capacity=2G"],
    async (server) => {
      await server.sql(
        "CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY, body LONGTEXT, scan LONGBLOB)",
      );
      const record = (mib: number) => {
        const value = (part: string) => `REPEAT(${part}, ${String((mib * MIB) / 16)})`;
        const rows = [`${value(`'a "quoted" line\\n'`)}, NULL`, `NULL, ${value("UNHEX(MD5(1))")}`];
        const work = rows.map((cells) => `INSERT INTO shop.t VALUES (1, ${cells}); DELETE FROM shop.t;`);
        return server.record(join(server.folder, `${String(mib)}.binlog`), work.join(""));
      };
      const [command, small, large] = [commandPath(), await record(10), await record(100)];
      const row = table("A value of 100 MiB", "Time", "Of 10 MiB", "Result");
      for (const [name, args] of Object.entries(EXPORTS)) {
        const fresh = (measure: typeof timeProgram, log: string) => () => {
          rmSync(ARCHIVE, { recursive: true, force: true });
          mkdirSync(ARCHIVE, { recursive: true });
          return measure(command, ...args, log);
        };
        const time = await alternate(runs, {
          small: fresh(timeProgram, small),
          large: fresh(timeProgram, large),
        });
        row(name, seconds(time.large), seconds(time.small), ...atMost(time.large / time.small, 12));
        row(
          "Its memory, in sizes of the value",
          "",
          "",
          ...atMost((await fresh(peakMemory, large)()) / (100 * MIB), 4),
        );
      }
      rmSync(ARCHIVE, { recursive: true });
    },
  );
