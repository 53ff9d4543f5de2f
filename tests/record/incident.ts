/** A mistake with later work on its rows. The answer is what the server holds after that work alone. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withMySql } from "../servers/harness/index.ts";
import { FIXTURES, saveAnswers } from "./answers.ts";

const ROWS = Array.from({ length: 120 }, (_, at) => `(${at + 1}, 'plain', ${100 + at}.50)`).join();
const SETUP = `DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop;
  CREATE TABLE account (id INT PRIMARY KEY, tier VARCHAR(10), balance DECIMAL(9,2)); INSERT INTO account VALUES ${ROWS};`;
const MISTAKE = "UPDATE account SET tier = 'free', balance = 0;";
const LATER_WORK = `UPDATE account SET balance = balance + 5 WHERE id <= 4; UPDATE account SET tier = 'gold' WHERE id = 5;
  UPDATE account SET id = 1000 WHERE id = 6; DELETE FROM account WHERE id = 7;`;

export function recordIncident(): Promise<void> {
  return withMySql("mysql84", [], async (server) => {
    const path = join(FIXTURES, "findings/mysql84-mass-change");
    await server.sql(SETUP + LATER_WORK);
    const withoutMistake = await server.rows("SELECT * FROM shop.account");
    await server.sql(SETUP);
    const flags = ["--no-data", "--no-tablespaces", "--skip-comments", "--set-gtid-purged=OFF"];
    await writeFile(`${path}.schema.sql`, await server.mysqldump(...flags, "--databases", "shop"));
    await server.record(`${path}.binlog`, `USE shop; ${MISTAKE} ${LATER_WORK}`);
    await saveAnswers("findings/mysql84-mass-change", { withoutMistake });
  });
}
