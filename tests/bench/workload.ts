import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Workload } from "binlogscope";
import { binlogscopeJson, commandPath } from "../servers/harness/index.ts";
import { BENCH_DIR, benchFile, BULK_SCHEMA } from "./files.ts";
import { peakMemory, timeProgram } from "./native.ts";
import { alternate, atMost, figure, MIB, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

const sysbenchTable = (_: unknown, at: number) =>
  `CREATE TABLE shop.sbtest${String(at + 1)} (id INT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL);`;

/** Each time is of the whole command, opening included. The dumps give the keys, so that rows are counted by them. */
export const workload: Section = async ({ runs }) => {
  const [command, dump] = [commandPath(), join(BENCH_DIR, "oltp.schema.sql")];
  writeFileSync(dump, Array.from({ length: 8 }, sysbenchTable).join("\n"));
  const oltp = [await benchFile("oltp"), "--schema", dump];
  const bulk = [await benchFile("bulk"), "--schema", BULK_SCHEMA];
  const time = await alternate(runs, {
    opening: () => timeProgram(command, "summary", ...oltp),
    oltp: () => timeProgram(command, "workload", ...oltp),
    rows: () => timeProgram(command, "rows", "--json", ...bulk),
    bulk: () => timeProgram(command, "workload", ...bulk),
  });
  const peak = async (args: string[]) => (await peakMemory(command, "workload", ...args)) / MIB;
  const [few, many] = [await peak(oltp), await peak(bulk)];
  const { findings, unseen } = await binlogscopeJson<Workload>("workload", ...oltp);

  const row = table("Workload", "Measured", "Against", "Result");
  row(
    "oltp",
    seconds(time.oltp),
    `Opening: ${seconds(time.opening)}`,
    ...atMost(time.oltp / time.opening, 3),
  );
  row(
    "bulk",
    seconds(time.bulk),
    `\`rows --json\`: ${seconds(time.rows)}`,
    ...atMost(time.bulk / time.rows, 1),
  );
  row(
    "Memory for bulk's 4 million keys",
    `${figure(many)} MiB`,
    `oltp's 160,000: ${figure(few)} MiB`,
    ...atMost(many / few, 2),
  );
  row("Findings on oltp, and what is unseen", "", "", ...atMost(findings.length + unseen.length, 0, ""));
};
