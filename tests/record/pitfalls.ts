/** Logs on which SQL is easily wrong without any error. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type MySql, withMySql } from "../servers/harness/index.ts";
import { FIXTURES, saveAnswers } from "./answers.ts";

/** Records `pitfalls/NAME.binlog` with a dump from before it, and what the server then has in `shop.t`. */
async function recordPitfall(server: MySql, name: string, setup: string, work: string): Promise<void> {
  await server.sql(`DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop; ${setup}`);
  const path = join(FIXTURES, "pitfalls", name);
  const flags = ["--no-data", "--no-tablespaces", "--skip-comments", "--loose-set-gtid-purged=OFF"];
  const dump = await server.mysqldump(...flags, "--databases", "shop");
  await server.record(`${path}.binlog`, `USE shop; ${work}`);
  await writeFile(`${path}.schema.sql`, dump);
  await saveAnswers(`pitfalls/${name}`, { t: await server.rows("SELECT * FROM shop.t") });
}

const T = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(40), at DATETIME);";

async function recordFilters(server: MySql): Promise<void> {
  await recordPitfall(
    server,
    "drop-database",
    `${T} CREATE TABLE other (id INT);`,
    `DROP DATABASE shop; CREATE DATABASE shop; USE shop; ${T}`,
  );
  await recordPitfall(
    server,
    "exchange",
    `CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (9));
     CREATE TABLE staged (id INT PRIMARY KEY);`,
    "INSERT INTO staged VALUES (1); ALTER TABLE t EXCHANGE PARTITION p WITH TABLE staged;",
  );
  await recordPitfall(
    server,
    "shadow",
    `${T} INSERT INTO t (id) VALUES (1);`,
    `CREATE TABLE _t_gho LIKE t; ALTER TABLE _t_gho ADD n INT; INSERT INTO _t_gho (id) SELECT id FROM t;
     RENAME TABLE t TO _t_del, _t_gho TO t;`,
  );
  await recordPitfall(
    server,
    "elsewhere",
    T,
    "USE mysql; SET binlog_format = STATEMENT; INSERT INTO shop.t (id) VALUES (1);",
  );
  await recordPitfall(
    server,
    "cascade",
    `${T} CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE SET NULL);
     INSERT INTO t (id) VALUES (1); INSERT INTO child VALUES (1, 1);`,
    "DELETE FROM t;",
  );
}

export async function recordPitfalls(): Promise<void> {
  await withMySql("mysql8019", [], (server) =>
    recordPitfall(
      server,
      "year",
      "CREATE TABLE t (y YEAR, u INT UNSIGNED, s INT);",
      "INSERT INTO t VALUES (2024, 4000000000, -5);",
    ),
  );
  await withMySql("mariadb118", [], (server) =>
    recordPitfall(
      server,
      "session",
      T,
      `SET binlog_format = STATEMENT, time_zone = '+05:30', check_constraint_checks = 0, explicit_defaults_for_timestamp = 0;
       INSERT INTO t VALUES (1, CONVERT('a' USING utf8mb4), NOW());`,
    ),
  );
  await withMySql("mysql96", [], async (server) => {
    await recordFilters(server);
    // The dump fits on either side of the swap.
    await recordPitfall(
      server,
      "swap",
      "CREATE TABLE t (a INT, b INT);",
      "INSERT INTO t VALUES (1, 2); ALTER TABLE t CHANGE a b INT, CHANGE b a INT;",
    );
    await recordPitfall(
      server,
      "values",
      `${T} CREATE TABLE big (b LONGBLOB); INSERT INTO t VALUES (1, 'a\u202Eb\u200Fc', '2024-01-01');`,
      "UPDATE t SET v = 'plain'; SET binlog_transaction_compression = ON; INSERT INTO big VALUES (REPEAT(X'FF', 3e6));",
    );
  });
}
