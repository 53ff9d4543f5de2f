import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withMySql } from "../servers/harness/index.ts";
import { answersFor, FIXTURES, saveAnswers } from "./answers.ts";
import { ROW_CHANGES, SHOP } from "./formats.ts";

const FOLDER = join(FIXTURES, "unreadable");

export async function recordUnreadable(): Promise<void> {
  await withMySql("mysql80", [], async (server) => {
    const plain = await server.record(join(server.folder, "plain"), SHOP + ROW_CHANGES);
    const keyring = ["--early-plugin-load=keyring_file.so", `--keyring-file-data=${server.folder}/keyring`];
    await server.restart([...keyring, "--binlog-encryption=ON"]);
    await server.record(join(FOLDER, "mysql80-encrypted.binlog"), ROW_CHANGES);
    await writeFile(join(FOLDER, "mysqlbinlog-output.txt"), await server.mysqlbinlog("--verbose", plain));
  });

  await withMySql("mariadb", [], async (server) => {
    const plain = await server.record(join(server.folder, "plain"), SHOP + ROW_CHANGES);
    await writeFile(join(FOLDER, "mariadb-binlog-output.txt"), await server.mysqlbinlog("--verbose", plain));
    const keys = join(server.folder, "keys");
    await writeFile(keys, `1;${randomBytes(32).toString("hex")}\n`);
    const plugin = ["--plugin-load-add=file_key_management", `--file-key-management-filename=${keys}`];
    await server.restart([...plugin, "--encrypt-binlog=ON"]);
    await server.record(join(FOLDER, "mariadb-encrypted.binlog"), ROW_CHANGES);
  });
}

/** The table map does not tell how wide these columns are, so mariadb-binlog cannot read the rows either. */
export async function recordOldTemporal(): Promise<void> {
  const name = "unreadable/mariadb-old-temporal";
  await withMySql("mariadb", ["--mysql56-temporal-format=OFF"], async (server) => {
    await server.sql(`CREATE DATABASE shop; USE shop;
      CREATE TABLE visit (id INT PRIMARY KEY, t0 TIME, t2 TIME(2), t6 TIME(6), d0 DATETIME, d3 DATETIME(3),
        d6 DATETIME(6), s0 TIMESTAMP NULL, s1 TIMESTAMP(1) NULL, s6 TIMESTAMP(6) NULL, note VARCHAR(20))`);
    const row = (id: number, time: string, date: string) =>
      `(${id}, ${[...Array(3).fill(`'${time}'`), ...Array(6).fill(`'${date}'`)].join(", ")}, 'row ${id}')`;
    const rows = [
      row(1, "12:34:56.789012", "2024-02-29 23:59:59.987654"),
      row(2, "-838:59:58.010203", "1970-01-01 00:00:01.000001"),
      row(3, "00:00:00", "0000-00-00 00:00:00"),
    ];
    let inserted = 0;
    const path = await server.record(join(FIXTURES, `${name}.binlog`), async () => {
      inserted = Number(
        await server.value(`INSERT INTO shop.visit VALUES ${rows.join(", ")}; SELECT ROW_COUNT()`),
      );
    });
    await writeFile(
      join(FIXTURES, `${name}.schema.sql`),
      await server.mysqldump("--no-data", "--databases", "shop"),
    );
    const { transactions } = await answersFor(server, path, { rows: false });
    await saveAnswers(name, {
      tables: { "shop.visit": { inserted, updated: 0, deleted: 0 } },
      transactions: transactions.map((transaction) => ({ ...transaction, rows: inserted })),
      selected: await server.rows("SELECT * FROM shop.visit ORDER BY id"),
    });
  });
}
