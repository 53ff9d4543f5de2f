// One table and one workload that MySQL and PostgreSQL both accept.

import type { Postgres } from "./harness/index.ts";

export interface Spill {
  spillTxns: number;
  spillCount: number;
  spillBytes: number;
}

/** A column's type in MySQL and in PostgreSQL, and its value in row `n` as a literal that both accept. */
type Column = [mysql: string, postgres: string, value: (n: number) => string | number];

const scatter = (n: number, below: number) => (n * 2654435761) % below;
const letters = (n: number, length: number) => `'${`${n}-naïve-`.repeat(length).slice(0, length)}'`;
const day = (n: number) => `2024-0${1 + (n % 9)}-1${n % 10}`;

const COLUMNS: Record<string, Column> = {
  id: ["BIGINT PRIMARY KEY", "bigint PRIMARY KEY", (n) => n],
  quantity: ["SMALLINT", "smallint", (n) => scatter(n, 300)],
  customer: ["INT", "integer", (n) => scatter(n, 1_000_003)],
  total: ["DECIMAL(12,2)", "numeric(12,2)", (n) => scatter(n, 99_999_989) / 100],
  weight: ["DOUBLE", "double precision", (n) => (n % 7 === 0 ? "NULL" : n / 3)],
  country: ["CHAR(8)", "char(8)", (n) => letters(n, 2 + (n % 6))],
  placed: ["DATETIME(6)", "timestamp", (n) => `'${day(n)} 12:34:56.789'`],
  due: ["DATE", "date", (n) => `'${day(n)}'`],
  state: ["ENUM('new','paid')", "order_state", (n) => (n % 2 ? "'new'" : "'paid'")],
  title: ["VARCHAR(200)", "varchar(200)", (n) => letters(n, scatter(n, 199))],
  note: ["TEXT", "text", (n) => (n % 3 ? "NULL" : letters(n, n % 60 === 0 ? 2500 + n : scatter(n, 601)))],
  tags: [
    "JSON",
    "jsonb",
    (n) => `'{"rank": ${n}, "price": 9.5, "tags": ["a", true, ${letters(n, n % 30).replaceAll("'", '"')}]}'`,
  ],
};

export const MYSQL_SCHEMA = `CREATE DATABASE shop; USE shop; ${createTable(0)}`;

function createTable(server: 0 | 1): string {
  const columns = Object.entries(COLUMNS).map(([name, column]) => `${name} ${column[server]}`);
  return `CREATE TABLE orders (${columns.join(", ")});`;
}

function insert(first: number, count: number): string {
  const row = (n: number) => Object.values(COLUMNS).map(([, , value]) => value(n));
  const rows = Array.from({ length: count }, (_, index) => `(${row(first + index).join(", ")})`);
  return `INSERT INTO orders VALUES ${rows.join(", ")};`;
}

/** Transactions on a table of about `rows` rows, each of which needs those before it. */
export function transactions(rows: number): string[] {
  return [
    insert(1, rows),
    "UPDATE orders SET quantity = quantity + 1, title = CONCAT(LEFT(title, 100), '!') WHERE id % 2 = 0;",
    "UPDATE orders SET id = id + 100000 WHERE id % 5 < 2;",
    "UPDATE orders SET note = CONCAT(note, '?') WHERE note IS NOT NULL;",
    `BEGIN; ${insert(rows + 1, 50)} SAVEPOINT a; ${insert(2 * rows, rows / 2)} SAVEPOINT b;
     DELETE FROM orders WHERE id BETWEEN ${2 * rows} AND ${2 * rows + 9}; COMMIT;`,
    "DELETE FROM orders WHERE id % 3 < 2;",
  ];
}

/** Makes the table anew, empty. */
export async function createInPostgres(postgres: Postgres, identity: "DEFAULT" | "FULL"): Promise<void> {
  // The model does not compress values, so the server must not either.
  await postgres.sql(`DROP TABLE IF EXISTS orders; DROP TYPE IF EXISTS order_state;
    CREATE TYPE order_state AS ENUM ('new', 'paid'); ${createTable(1)}
    ALTER TABLE orders REPLICA IDENTITY ${identity}, ALTER note SET STORAGE EXTERNAL`);
}

/** Runs `script`, decodes it with so much memory, and gives the slot's counters. */
export async function spillOf(postgres: Postgres, script: string, kib: number): Promise<Spill> {
  await postgres.sql("SELECT pg_create_logical_replication_slot('slot', 'test_decoding')");
  await postgres.sql(script);
  await postgres.sql(`SET logical_decoding_work_mem = '${kib}kB';
    SELECT count(*) FROM pg_logical_slot_get_changes('slot', NULL, NULL);`);
  const counters = await postgres.sql(`SELECT json_build_object(
    'spillTxns', spill_txns, 'spillCount', spill_count, 'spillBytes', spill_bytes) FROM pg_stat_replication_slots`);
  await postgres.sql("SELECT pg_drop_replication_slot('slot')");
  return JSON.parse(counters) as Spill;
}
