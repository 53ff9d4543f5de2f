import { strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { binlogscope, commandPath, withMySql } from "../servers/harness/index.ts";
import { benchFile, BULK_SCHEMA } from "./files.ts";
import { secondsOf, timeMysqlbinlog, timeProgram } from "./native.ts";
import { alternate, atLeast, noTarget, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** Every row of bulk as text. Each time includes opening the file. */
export const rows: Section = async ({ browser, runs }) => {
  const [bulk, command] = [await benchFile("bulk"), commandPath()];
  const inWasm = async (reuseBuffers: boolean) => {
    const { opening, seconds } = await browser.export(bulk, { format: "rowsJson", reuseBuffers });
    return opening + seconds;
  };
  const time = await alternate(runs, {
    mysqlbinlog: () => timeMysqlbinlog(bulk),
    command: () => timeProgram(command, "rows", "--json", bulk),
    reused: () => inWasm(true),
    fresh: () => inWasm(false),
  });
  const print = table("Rows of bulk as JSON", "Time", "`mysqlbinlog -v`", "Speed-up");
  const row = (name: string, own: number, target?: number) => {
    const ratio = time.mysqlbinlog / own;
    print(
      name,
      seconds(own),
      seconds(time.mysqlbinlog),
      ...(target ? atLeast(ratio, target) : noTarget(ratio)),
    );
  };
  row("The command", time.command, 8);
  row("Wasm in Chromium, as the page saves them", time.reused, 4);
  row("The same without `reuseBuffers`", time.fresh);
};

const THOUSAND_ROWS = `INSERT INTO shop.customer (email, joined, balance)
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
  SELECT CONCAT(LEFT(MD5(RAND()), 12), '@example.com'), NOW(6), 1e5 * RAND() FROM n;`;

/** Replay SQL for a million inserted rows, applied to MySQL 8.4 by its own client. */
export const batching: Section = ({ runs }) =>
  withMySql("mysql84", ["--innodb-redo-log-capacity=1G"], async (server) => {
    await server.sql(`CREATE DATABASE shop; ${readFileSync(BULK_SCHEMA)}`);
    const log = await server.record(join(server.folder, "inserts.binlog"), THOUSAND_ROWS.repeat(1000));
    const checksum = () => server.sql("CHECKSUM TABLE shop.customer");
    const original = await checksum();

    const apply = async (...flags: string[]) => {
      const script = await binlogscope("sql", log, "--schema", BULK_SCHEMA, ...flags);
      await server.sql("TRUNCATE shop.customer");
      const time = await secondsOf(() => server.sql(script));
      strictEqual(await checksum(), original, "The replayed table differs");
      return time;
    };
    const { single, batched } = await alternate(runs, {
      single: () => apply(),
      batched: () => apply("--batch"),
    });
    const row = table("Replay on MySQL 8.4", "Row by row", "Batched", "Speed-up");
    row("A million inserted rows", seconds(single), seconds(batched), ...atLeast(single / batched, 6));
  });
