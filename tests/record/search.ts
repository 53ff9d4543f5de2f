/** A log in which rows are easily missed or mixed up. The answers are the server's, to the same questions. */

import { join } from "node:path";
import { withMySql } from "../servers/harness/index.ts";
import { FIXTURES, saveAnswers } from "./answers.ts";

const UUID = "123e4567-e89b-12d3-a456-426655440000";

const SETUP = `CREATE DATABASE shop; USE shop;
  CREATE TABLE token (code VARCHAR(8) COLLATE utf8mb4_bin PRIMARY KEY, n INT);
  INSERT INTO token VALUES ('aB3x', 1), ('Ab3X', 2);
  CREATE TABLE pair (a INT, b INT, n INT, PRIMARY KEY (b, a)); INSERT INTO pair VALUES (5, 7, 1), (7, 5, 2);
  CREATE TABLE visit (page INT, n INT); INSERT INTO visit VALUES (1, 1), (1, 2);
  CREATE TABLE person (n INT PRIMARY KEY, big INT UNSIGNED, name VARCHAR(20), zip INT(5) ZEROFILL, rate FLOAT, uuid BINARY(16));
  INSERT INTO person VALUES (1, 4000000000, 'Ann', 7, 0.5, NULL), (2, 5, 'Émile', 42, 0.1, UUID_TO_BIN('${UUID}'));
  CREATE TABLE counter (id INT PRIMARY KEY, n INT); INSERT INTO counter VALUES (1, 0);
  BEGIN; ${"UPDATE counter SET n = n + 1;".repeat(450)} COMMIT;
  CREATE TABLE note (id INT PRIMARY KEY, body MEDIUMTEXT, scan MEDIUMBLOB);
  SET binlog_transaction_compression = ON;
  INSERT INTO note VALUES (1, CONCAT('=', REPEAT('é"\\n\\Z,', 20000)), REPEAT(X'00FF', 40000));
  UPDATE note SET body = INSERT(body, 50000, 1, 'changed');
  SET binlog_transaction_compression = OFF;
  CREATE TABLE account (id INT PRIMARY KEY, owner VARCHAR(8), balance INT);`;

/** The first row has the keys 1 and 2, and then others take the key 1. */
const STEPS = [
  "INSERT INTO account VALUES (1, 'first', 10), (9, 'other', 0)",
  "SET binlog_row_image = MINIMAL; UPDATE account SET balance = 20 WHERE id = 1; SET binlog_row_image = FULL",
  "UPDATE account SET id = 2 WHERE id = 1",
  "INSERT INTO account VALUES (1, 'second', 5)",
  "SET binlog_format = STATEMENT; UPDATE account SET balance = balance + 1; UPDATE visit SET n = 3; SET binlog_format = ROW",
  "UPDATE account SET balance = 40 WHERE id = 2",
  "TRUNCATE account",
  "ALTER TABLE account MODIFY balance BIGINT",
  "INSERT INTO account VALUES (1, 'third', 7)",
];

export function recordSearch(): Promise<void> {
  return withMySql("mysql84", [], async (server) => {
    const states: { gtid: string; rows: string[][] }[] = [];
    await server.record(join(FIXTURES, "pitfalls/search.binlog"), async () => {
      await server.sql(SETUP);
      for (const step of STEPS) {
        await server.sql(`USE shop; ${step}`);
        states.push({ gtid: await server.lastGtid(), rows: await server.rows("SELECT * FROM shop.account") });
      }
    });
    const note = await server.rows(
      "SELECT LENGTH(body), CRC32(body), LENGTH(scan), CRC32(scan) FROM shop.note",
    );
    await saveAnswers("pitfalls/search", { uuid: UUID, states, note: note[0]?.map(Number) });
  });
}
