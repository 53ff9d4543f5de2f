import { rejects } from "node:assert";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withMySql, type MySql, type MySqlName } from "../servers/harness/index.ts";
import { answersFor, FIXTURES, recordFixture, saveAnswers } from "./answers.ts";

export const SHOP = `CREATE DATABASE shop; USE shop;
  CREATE TABLE item (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(200), price DOUBLE);`;

export const ROW_CHANGES = `USE shop;
  INSERT INTO item (name, price) VALUES ('lamp', 20), ('bowl', 7.5), ('tray', 12);
  BEGIN; UPDATE item SET price = price + 1; DELETE FROM item WHERE name = 'bowl'; COMMIT;
  INSERT INTO item (name, price) VALUES ('vase', 31);`;

export const NO_GTIDS = ["--gtid-mode=OFF", "--enforce-gtid-consistency=OFF"];

/** Statements that need context events, a loaded file, and a table that cannot roll back. */
async function statements(server: MySql): Promise<void> {
  const file = join(server.folder, "items.tsv");
  await writeFile(
    file,
    Array.from({ length: 400 }, (_, index) => `loaded item ${index}\t${index}\n`).join(""),
  );
  await server.sql(`${SHOP}
    CREATE TABLE audit (id INT PRIMARY KEY AUTO_INCREMENT, note VARCHAR(200)) ENGINE = MyISAM;
    INSERT INTO item (name, price) VALUES ('lamp', 20);
    INSERT INTO item (name, price) VALUES (LAST_INSERT_ID(), RAND());
    SET @name = 'crème', @whole = -7, @real = 1.5e0, @exact = 12.34, @nothing = NULL;
    INSERT INTO item (name, price) VALUES (@name, @whole), (@nothing, @real), ('decimal', @exact);
    INSERT INTO item (name) VALUES (UUID());
    LOAD DATA INFILE '${file}' INTO TABLE item (name, price);
    INSERT INTO audit (note) VALUES ('alone');
    BEGIN; UPDATE item SET price = 1 WHERE id = 1; INSERT INTO audit (note) VALUES ('committed'); COMMIT;
    BEGIN; UPDATE item SET price = 2 WHERE id = 1; INSERT INTO audit (note) VALUES ('rolled back'); ROLLBACK;
    BEGIN; DELETE FROM item WHERE id = 2; SAVEPOINT s; INSERT INTO audit (note) VALUES ('partly');
      DELETE FROM item WHERE id = 3; ROLLBACK TO s; COMMIT;
    CREATE TABLE copy AS SELECT id, @whole AS whole FROM item WHERE id = 1;
    CREATE TEMPORARY TABLE scratch (id INT); INSERT INTO scratch VALUES (1); DROP TEMPORARY TABLE scratch;
    TRUNCATE audit;`);
}

export async function recordStatementFormats(): Promise<void> {
  const cases: [MySqlName, string][] = [
    ["mysql57", "statement"],
    ["mysql84", "mixed"],
    ["mariadb", "statement"],
  ];
  for (const [name, format] of cases) {
    // GTID consistency forbids mixing engines in a transaction.
    const options = [`--binlog-format=${format}`, ...(name === "mariadb" ? [] : NO_GTIDS)];
    await withMySql(name, options, (server) =>
      recordFixture(server, `${name}-${format}`, () => statements(server)),
    );
  }
}

/** MariaDB can log an ALTER twice: when it starts, and when it commits or fails. */
export async function recordTwoPhaseAlter(): Promise<void> {
  await withMySql("mariadb", ["--binlog-alter-two-phase=ON"], (server) =>
    recordFixture(server, "mariadb-two-phase-alter", async () => {
      await server.sql(`${SHOP} INSERT INTO item (name) VALUES ('lamp'), ('lamp');
        ALTER TABLE item ADD COLUMN stock INT;`);
      await rejects(server.sql("ALTER TABLE shop.item ADD COLUMN code INT, ADD UNIQUE (name)"), /Duplicate/);
      await server.sql("INSERT INTO shop.item (name, stock) VALUES ('bowl', 7)");
    }),
  );
}

export async function recordGtidKinds(): Promise<void> {
  await withMySql("mysql84", NO_GTIDS, (server) =>
    recordFixture(server, "mysql84-anonymous", SHOP + ROW_CHANGES),
  );

  await withMySql("mysql84", [], async (server) => {
    // Tags from before the log make its Previous_gtids event a tagged one too.
    await server.sql(`SET gtid_next = 'AUTOMATIC:setup'; ${SHOP}`);
    const before = await server.value("SELECT @@gtid_executed");
    const path = await server.record(
      join(FIXTURES, "mysql84-tagged.binlog"),
      `${ROW_CHANGES} SET gtid_next = 'AUTOMATIC:backfill'; ${ROW_CHANGES}
       SET gtid_next = 'aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee:a_tag_of_the_full_32_characters_:9007199254740993';
       DELETE FROM item WHERE name = 'lamp';
       SET gtid_next = 'AUTOMATIC:backfill', binlog_transaction_compression = ON; ${ROW_CHANGES}`,
    );
    await saveAnswers("mysql84-tagged", {
      previousGtids: before,
      gtidSet: (await server.value(`SELECT GTID_SUBTRACT(@@gtid_executed, '${before}')`)).replaceAll(
        "\\n",
        "",
      ),
      ...(await answersFor(server, path)),
    });
  });
}

export async function recordOrdinaryFiles(): Promise<void> {
  await withMySql("mysql84", ["--binlog-checksum=NONE"], (server) =>
    recordFixture(
      server,
      "mysql84-no-checksums",
      `${SHOP} ${ROW_CHANGES} SET binlog_transaction_compression = ON; ${ROW_CHANGES}`,
    ),
  );
  await withMySql("mariadb", ["--binlog-checksum=NONE"], (server) =>
    recordFixture(server, "mariadb-no-checksums", SHOP + ROW_CHANGES),
  );

  await withMySql("mysql84", [], async (server) => {
    await server.sql(SHOP + ROW_CHANGES);
    const open = join(FIXTURES, "mysql84-open.binlog");
    await copyFile(await server.currentLog(), open);
    await saveAnswers("mysql84-open", await answersFor(server, open));
    await recordFixture(server, "mysql84-no-transactions", "DO 0");
  });
}

export async function recordCompression(): Promise<void> {
  await withMySql("mariadb", ["--log-bin-compress", "--log-bin-compress-min-len=10"], (server) =>
    recordFixture(
      server,
      "mariadb-compressed-events",
      `${SHOP} ${ROW_CHANGES}
       INSERT INTO item (name, price) SELECT REPEAT('long name ', 15), seq FROM seq_1_to_300;
       SET binlog_format = STATEMENT; UPDATE item SET price = 0 WHERE id < 3;`,
    ),
  );

  await withMySql("mysql84", ["--binlog-transaction-compression=ON"], (server) =>
    recordFixture(
      server,
      "mysql84-large-payload",
      `${SHOP} ${ROW_CHANGES} SET cte_max_recursion_depth = 10000;
       BEGIN;
       INSERT INTO item (name, price) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4000)
         SELECT SHA2(i, 256), i FROM n;
       UPDATE item SET name = MD5(name) WHERE id % 2 = 0;
       DELETE FROM item WHERE id % 8 = 0;
       COMMIT;
       INSERT INTO item (name, price) VALUES ('clock', 45);`,
    ),
  );
}

/** Names, values and statements that look like markup, a formula or a terminal escape. */
export async function recordMarkup(): Promise<void> {
  const database = "`<b>db</b>`";
  const table = "`<img src=x onerror=alert(1)>`";
  const column = '`"><script>alert(2)</script>`';
  const dropped = "`<u>gone</u>`";
  const xid = "'<i>x</i>'";
  const options = ["--binlog-row-metadata=FULL", "--binlog-rows-query-log-events=ON"];
  await withMySql("mysql84", options, (server) =>
    recordFixture(server, "mysql84-markup", async () => {
      await server.sql(`CREATE DATABASE ${database}; USE ${database};
        CREATE TABLE ${table} (id INT PRIMARY KEY, ${column} TEXT); CREATE TABLE ${dropped} (id INT);
        INSERT INTO ${table} VALUES (1, '<svg onload=alert(3)>'), (2, '=1+1'), (3, '''"\\\\'), (4, '\x1b[31m');
        XA START ${xid}; INSERT INTO ${table} VALUES (5, 'in doubt'); XA END ${xid}; XA PREPARE ${xid}`);
      await server.sql(`DROP TABLE ${database}.${dropped}`);
    }),
  );
}

/** More tables than the page lists at once. */
export async function recordManyTables(): Promise<void> {
  const each = (write: (table: string) => string) =>
    Array.from({ length: 150 }, (_, at) => write(`shop.t${at}`)).join("");
  await withMySql("mysql84", [], async (server) => {
    await server.sql(
      `CREATE DATABASE shop; ${each((table) => `CREATE TABLE ${table} (id INT PRIMARY KEY);`)}`,
    );
    await recordFixture(
      server,
      "mysql84-many-tables",
      `BEGIN; ${each((table) => `INSERT INTO ${table} VALUES (1);`)} COMMIT`,
    );
  });
}
