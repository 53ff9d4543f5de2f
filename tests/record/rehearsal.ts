import { join } from "node:path";
import { ROOT } from "../../scripts/programs.ts";
import { withMySql } from "../servers/harness/index.ts";
import { NO_GTIDS } from "./formats.ts";

const TRANSACTION = `BEGIN;
  INSERT INTO note (text) VALUES (CONCAT(MD5(RAND()), MD5(RAND())));
  UPDATE note SET text = MD5(text);
  DELETE FROM note;
  COMMIT;`;

/** The few transactions that the page repeats to warm its engine. Without GTIDs, a repeat is no duplicate. */
export async function recordRehearsal(): Promise<void> {
  await withMySql("mysql84", NO_GTIDS, async (server) => {
    await server.sql(`CREATE DATABASE shop;
      CREATE TABLE shop.note (id INT PRIMARY KEY AUTO_INCREMENT, text VARCHAR(100))`);
    const work = `USE shop; ${TRANSACTION.repeat(7)}
      SET binlog_transaction_compression = ON; ${TRANSACTION.repeat(2)}`;
    await server.record(join(ROOT, "web/app/opening/rehearsal.binlog"), work);
  });
}
