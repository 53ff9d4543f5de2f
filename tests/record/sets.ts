import { copyFile, mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { withMySql, type MySql } from "../servers/harness/index.ts";
import { answersFor, countRows, FIXTURES, saveAnswers, type Operation, type RowCounts } from "./answers.ts";
import { ROW_CHANGES, SHOP } from "./formats.ts";

export async function copySet(name: string, paths: string[]): Promise<void> {
  const folder = join(FIXTURES, name);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  for (const path of paths) await copyFile(path, join(folder, basename(path)));
}

/** The answers for several logs in a row: each transaction names its file. */
export async function answersForSet(server: MySql, paths: string[]) {
  const tables: RowCounts = {};
  const transactions = [];
  for (const path of paths) {
    const answers = await answersFor(server, path);
    transactions.push(
      ...answers.transactions.map((transaction) => ({ file: basename(path), ...transaction })),
    );
    for (const [table, counts] of Object.entries(answers.tables)) {
      for (const [operation, rows] of Object.entries(counts))
        countRows(tables, table, operation as Operation, rows);
    }
  }
  return { tables, transactions };
}

/** Three logs in a row. Of the XA transactions prepared in the first, one stays in doubt. */
export async function recordConsecutiveLogs(): Promise<void> {
  await withMySql("mysql84", [], async (server) => {
    await server.sql(SHOP + ROW_CHANGES);
    for (const xid of ["committed", "rolled back", "in doubt"]) {
      await server.sql(
        `XA START '${xid}'; INSERT INTO shop.item (name) VALUES ('${xid}'); XA END '${xid}'; XA PREPARE '${xid}'`,
      );
    }
    const insert = (name: string) => `INSERT INTO shop.item (name) VALUES ('${name}');`;
    await server.sql(`FLUSH BINARY LOGS; ${insert("second file")} XA ROLLBACK 'rolled back';
      FLUSH BINARY LOGS; XA COMMIT 'committed'; ${insert("third file")} FLUSH BINARY LOGS`);

    const logs = (await server.logs()).slice(0, -1);
    await copySet("sets/mysql84-xa", [...logs, join(server.dataDir, "binlog.index")]);
    await saveAnswers("sets/mysql84-xa", {
      gtidSet: await server.value("SELECT @@gtid_executed"),
      inDoubt: (await server.rows("XA RECOVER")).map((columns) => columns.at(-1)),
      ...(await answersForSet(server, logs)),
    });
  });
}
