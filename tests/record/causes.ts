/** A log with several causes of trouble at once. The answers are what the server said of its own work. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type MySqlName, withMySql } from "../servers/harness/index.ts";
import { FIXTURES, saveAnswers } from "./answers.ts";

const times = (count: number, statement: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => statement(at + 1)).join(";\n");
const rows = (count: number, row: (id: number) => string) => times(count, row).replaceAll(";\n", ",");

const SETUP = `CREATE DATABASE shop; USE shop;
  CREATE TABLE product (id INT PRIMARY KEY, price DECIMAL(9,2)); INSERT INTO product VALUES ${rows(60, (id) => `(${id}, ${id})`)};
  CREATE TABLE page (id INT PRIMARY KEY, views INT, seen DATETIME, body TEXT);
  INSERT INTO page VALUES ${rows(30, (id) => `(${id}, 0, '2024-01-01', REPEAT('x', 1000))`)};
  CREATE TABLE counter (id INT PRIMARY KEY, n INT); INSERT INTO counter VALUES (1, 0), (2, 0);
  CREATE TABLE visit (id INT, n INT); INSERT INTO visit VALUES ${rows(110, (id) => `(${id}, 0)`)};
  CREATE TABLE job (id INT PRIMARY KEY, state INT); INSERT INTO job VALUES ${rows(400, (id) => `(${id}, 0)`)};`;

const WORK = [
  "UPDATE product SET price = 0",
  times(25, (id) => `UPDATE page SET views = views + 1 WHERE id = ${id} /* app='web',action='view' */`),
  times(5, (id) => `UPDATE page SET seen = '2024-02-02' WHERE id = ${id}`),
  `BEGIN; ${times(105, () => "UPDATE counter SET n = n + 1 WHERE id = 2")}; COMMIT`,
  `BEGIN; ${times(50, (id) => `UPDATE visit SET n = 1 WHERE id = ${id}`)}; COMMIT`,
  `BEGIN; ${times(50, (id) => `UPDATE visit SET n = 2 WHERE id = ${id}`)}; COMMIT`,
  // A purge in chunks is no mass change.
  times(3, () => "DELETE FROM job LIMIT 150"),
  "CREATE TABLE _product_gho LIKE product; INSERT INTO _product_gho SELECT * FROM product",
  "RENAME TABLE product TO _product_del, _product_gho TO product",
  "CREATE VIEW cheap AS SELECT * FROM product",
];

function record(name: MySqlName, options: string[]): Promise<void> {
  return withMySql(name, options, async (server) => {
    const [fixture, session] = [`findings/${name}-causes`, await server.session()];
    await server.sql(SETUP);
    const flags = ["--no-data", "--no-tablespaces", "--skip-comments", "--loose-set-gtid-purged=OFF"];
    await writeFile(
      join(FIXTURES, `${fixture}.schema.sql`),
      await server.mysqldump(...flags, "--databases", "shop"),
    );
    await server.record(join(FIXTURES, `${fixture}.binlog`), () =>
      session.query(`USE shop; ${WORK.join(";")}`),
    );
    await saveAnswers(fixture, { threadId: session.threadId });
  });
}

export async function recordCauses(): Promise<void> {
  await record("mysql84", ["--binlog-rows-query-log-events=ON"]);
  await record("mariadb118", []);
}
