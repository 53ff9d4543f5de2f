import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { commandPath, mysqlProgram, withMySql } from "../servers/harness/index.ts";
import { BENCH_DIR } from "./files.ts";
import { peakMemory, timeProgram } from "./native.ts";
import { alternate, atLeast, atMost, figure, MIB, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

const MILLION = 1_000_000;
const LATER_ROWS_EACH = 100;
const SCHEMA = `CREATE DATABASE shop; USE shop; CREATE TABLE account (id INT PRIMARY KEY, email VARCHAR(40),
  tier VARCHAR(10), balance DECIMAL(12,2), updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP);`;

/** A folder of MariaDB logs. Their first transaction zeroes every balance. Later ones change each row again. */
async function incident(rows: number, hasLaterWork: boolean): Promise<string> {
  const folder = join(BENCH_DIR, `repair-${rows}${hasLaterWork ? "" : "-alone"}`);
  if (existsSync(folder)) return folder;
  console.error(`Recording ${folder}`);
  const later = Array.from({ length: hasLaterWork ? rows / LATER_ROWS_EACH : 0 }, (_, batch) => {
    const change = batch % 2 === 0 ? "balance = balance + 5" : "tier = 'gold'";
    return `UPDATE account SET ${change} WHERE id > ${batch * LATER_ROWS_EACH} ORDER BY id LIMIT ${LATER_ROWS_EACH};`;
  });
  await withMySql(
    "mariadb",
    ["--innodb-buffer-pool-size=3G", "--innodb-log-file-size=2G"],
    async (server) => {
      await server.sql(`SET sql_log_bin = 0; ${SCHEMA} INSERT INTO account
      SELECT seq, CONCAT(LEFT(MD5(seq), 10), '@example.com'), 'plain', 1 + seq % 9973, '2024-01-01' FROM seq_1_to_${rows}`);
      await server.sql(
        `RESET MASTER; USE shop; UPDATE account SET balance = 0; ${later.join("")} FLUSH BINARY LOGS`,
      );
      mkdirSync(`${folder}.part`, { recursive: true });
      for (const log of (await server.logs()).slice(0, -1))
        copyFileSync(log, join(`${folder}.part`, basename(log)));
      renameSync(`${folder}.part`, folder);
    },
  );
  return folder;
}

/** Each time and peak is of the whole command, opening included. */
export const repair: Section = async ({ runs }) => {
  const [command, dump] = [commandPath(), join(BENCH_DIR, "repair.schema.sql")];
  const [one, ten, alone] = [
    await incident(MILLION, true),
    await incident(10 * MILLION, true),
    await incident(2 * MILLION, false),
  ];
  writeFileSync(dump, SCHEMA);
  const of = (folder: string) => [folder, "--schema", dump, "--include-gtids", "0-1-1"];
  const flashback = ["--no-defaults", "--flashback", ...readdirSync(alone).map((name) => join(alone, name))];
  const peer = mysqlProgram("mariadb", "mysqlbinlog");
  const time = await alternate(runs, {
    opening: () => timeProgram(command, "summary", one),
    undo: () => timeProgram(command, "sql", "--undo", ...of(one)),
    one: () => timeProgram(command, "repair", ...of(one)),
    ten: () => timeProgram(command, "repair", ...of(ten)),
    alone: () => timeProgram(command, "repair", ...of(alone)),
    flashback: () => timeProgram(peer, ...flashback),
  });
  const peak = async (folder: string) => (await peakMemory(command, "repair", ...of(folder))) / MIB;
  const [ownPeak, peerPeak] = [await peak(alone), (await peakMemory(peer, ...flashback)) / MIB];

  const row = table("Repair", "Measured", "Against", "Result");
  const both = `Undo: ${seconds(time.undo)}, plus opening: ${seconds(time.opening)}`;
  row(
    "A million rows, a million later changes",
    seconds(time.one),
    both,
    ...atMost(time.one / (time.undo + time.opening), 2),
  );
  row("The same", "Resident memory", "", ...atMost(await peak(one), 512, " MiB"));
  row("Ten times as much", seconds(time.ten), seconds(time.one), ...atMost(time.ten / time.one, 12));
  row("The same", "Resident memory", "", ...atMost(await peak(ten), 512, " MiB"));
  const rival = `\`mariadb-binlog --flashback\`: ${seconds(time.flashback)}`;
  row("Two million rows", seconds(time.alone), rival, ...atLeast(time.flashback / time.alone, 1));
  row("The same", `${figure(ownPeak)} MiB`, `${figure(peerPeak)} MiB`, ...atLeast(peerPeak / ownPeak, 1));
};
