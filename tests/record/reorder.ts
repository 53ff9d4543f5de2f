import { join } from "node:path";
import { withMySql, withPostgres, type MySql } from "../servers/harness/index.ts";
import {
  MYSQL_SCHEMA,
  createInPostgres,
  spillOf,
  transactions,
  type Spill,
} from "../servers/reorder-workload.ts";
import { answersFor, FIXTURES, recordFixture, saveAnswers } from "./answers.ts";

const WORKLOAD = transactions(800);

/** What each transaction of the workload spills in 64 KiB. */
function spills(identity: "DEFAULT" | "FULL"): Promise<Spill[]> {
  return withPostgres("pg18", [], async (postgres) => {
    await createInPostgres(postgres, identity);
    const counters = [];
    for (const transaction of WORKLOAD) counters.push(await spillOf(postgres, transaction, 64));
    return counters;
  });
}

async function recordOrders(server: MySql): Promise<void> {
  await server.sql(MYSQL_SCHEMA);
  const script = `USE shop; SET binlog_transaction_compression = ON; ${WORKLOAD.join("\n")}`;
  const path = await server.record(join(FIXTURES, "reorder-orders.binlog"), script);
  const postgres = { default: await spills("DEFAULT"), full: await spills("FULL") };
  await saveAnswers("reorder-orders", { postgres, ...(await answersFor(server, path)) });
}

/** A write to a table that cannot roll back makes MariaDB log the undone rows and the ROLLBACK TO. */
async function recordRollbacks(server: MySql): Promise<void> {
  await server.sql(`CREATE DATABASE shop; USE shop; CREATE TABLE n (id INT PRIMARY KEY, note VARCHAR(20));
    CREATE TABLE audit (id INT) ENGINE = MyISAM`);
  await recordFixture(
    server,
    "reorder-rollbacks",
    `USE shop; BEGIN; INSERT INTO n (id) VALUES (1), (2);
     SAVEPOINT outer_block; INSERT INTO n (id) VALUES (3), (4); INSERT INTO n (id) VALUES (5);
     SAVEPOINT inner_block; INSERT INTO n (id) VALUES (6); INSERT INTO audit VALUES (0);
     ROLLBACK TO OUTER_BLOCK; INSERT INTO n (id) VALUES (7); COMMIT;
     SET binlog_row_image = MINIMAL; UPDATE n SET id = 8 WHERE id = 7`,
  );
}

export async function recordReorder(): Promise<void> {
  await withMySql("mysql84", [], recordOrders);
  await withMySql("mariadb", [], recordRollbacks);
}
