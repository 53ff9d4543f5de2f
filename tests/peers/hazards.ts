/** What can go wrong between a log and a CDC reader. Each script runs on fresh tables, in a session of its own. */

import { basename, join } from "node:path";
import type { MySql } from "../servers/harness/index.ts";

export const TABLES = `USE shop; DROP TABLE IF EXISTS child, t, _t_del, keyless;
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20) NOT NULL, doc JSON, body LONGTEXT);
  CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE);
  CREATE TABLE keyless (n INT);`;

export const ROWS = `USE shop; INSERT INTO t VALUES (1, 'a', JSON_OBJECT('k', 1, 'pad', REPEAT('p', 200)), 'x'), (2, 'b', NULL, 'y');
  INSERT INTO child VALUES (1, 2); INSERT INTO keyless VALUES (1), (1);`;

const insert = (id: number) => `INSERT INTO t (id, v) VALUES (${id}, 'new');`;

export const HAZARDS = {
  none: `${insert(3)} UPDATE t SET v = 'c' WHERE id = 1; DELETE FROM t WHERE id = 3`,
  statementFormat: "SET binlog_format = STATEMENT; UPDATE t SET v = 'c' WHERE id = 1",
  partialJson:
    "SET binlog_row_value_options = PARTIAL_JSON; UPDATE t SET doc = JSON_SET(doc, '$.k', 2) WHERE id = 1",
  minimalImage: "SET binlog_row_image = MINIMAL; UPDATE t SET v = 'c' WHERE id = 1",
  compressed: `SET binlog_transaction_compression = ON; INSERT INTO t VALUES (3, 'c', NULL, REPEAT('z', 5000))`,
  xaRolledBack: `XA START 'x'; ${insert(3)} XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x'`,
  xaCommitted: `XA START 'x'; ${insert(3)} XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'`,
  savepoint: `BEGIN; ${insert(3)} SAVEPOINT s; ${insert(4)} ROLLBACK TO s; COMMIT`,
  cascade: "DELETE FROM t WHERE id = 2",
  keyChange: "UPDATE t SET id = 9 WHERE id = 1",
  truncate: "TRUNCATE TABLE child",
  keyless: "DELETE FROM keyless LIMIT 1",
  tableSwap: `CREATE TABLE _t_gho LIKE t; ALTER TABLE _t_gho ADD extra INT;
    INSERT INTO _t_gho SELECT *, 5 FROM t; RENAME TABLE t TO _t_del, _t_gho TO t; ${insert(3)}`,
  newColumn: `ALTER TABLE child RENAME COLUMN id TO number; INSERT INTO child VALUES (5, 1)`,
  largeRow: "INSERT INTO t VALUES (3, 'c', NULL, REPEAT('z', 1100000))",
  unloggedDdl: `SET sql_log_bin = 0; ALTER TABLE t ADD extra INT FIRST; SET sql_log_bin = 1; ALTER TABLE keyless COMMENT 'x'; ${insert(3)}`,
};

/** Runs a hazard on fresh tables. Gives a log of it all, and the flags that choose only the hazard's transactions. */
export async function recordHazard(
  server: MySql,
  script: string,
  whenReady: () => Promise<unknown>,
): Promise<string[]> {
  let ready = "";
  const log = await server.record(
    join(server.folder, "hazard", basename(await nextLog(server))),
    async () => {
      await server.sql(TABLES + ROWS);
      await whenReady();
      ready = await server.value("SELECT @@GLOBAL.gtid_executed");
      await server.sql(`USE shop; ${script}`);
    },
  );
  return [log, "--exclude-gtids", ready];
}

async function nextLog(server: MySql): Promise<string> {
  return (await server.currentLog()).replace(/\d+$/, (number) => String(Number(number) + 1).padStart(6, "0"));
}
