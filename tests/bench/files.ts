import { existsSync, readFileSync, renameSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { debianProgram, ROOT } from "../../scripts/programs.ts";
import { capture, withMySql, type MySql } from "../servers/harness/index.ts";

export const BENCH_DIR = process.env.BENCH_DIR ?? join(tmpdir(), "binlogscope-bench");
export const BULK_SCHEMA = join(ROOT, "tests/bench/bulk.schema.sql");

/** Prepares a server, and gives the work to record on it. */
type Workload = (server: MySql) => Promise<Parameters<MySql["record"]>[1]>;

/** 100,000 small transactions from 16 clients. */
export const oltp: Workload = async (server) => {
  const login = [`--mysql-socket=${server.socket}`, "--mysql-user=root", "--mysql-db=shop"];
  const test = ["oltp_write_only", "--tables=8", "--table-size=20000", "--rand-type=uniform"];
  const sysbench = (...args: string[]) =>
    capture(debianProgram("sysbench", "sysbench"), [...login, ...test, ...args]);
  await sysbench("prepare");
  return () => sysbench("--threads=16", "--events=100000", "--time=0", "run");
};

/** A narrow table doubles 22 times, and then each of its 4 million rows is updated. */
const bulk: Workload = async (server) => {
  await server.sql(readFileSync(BULK_SCHEMA));
  const insert = `INSERT INTO customer (email, joined, balance) SELECT
    CONCAT(LEFT(MD5(RAND()), 6 + 12 * RAND()), '@example.com'),
    '2024-01-01' + INTERVAL 3e13 * RAND() MICROSECOND,
    1e5 * RAND()`;
  return `USE shop; ${insert}; ${`${insert} FROM customer;`.repeat(22)}
    UPDATE customer SET email = CONCAT('update1_', email)`;
};

/** One transaction updates 100,000 rows of 2 KB eleven times, which is 5 GB of row images. */
const giant: Workload = async (server) => {
  await server.sql(`USE shop; SET cte_max_recursion_depth = 100000;
    CREATE TABLE document (id INT, title VARCHAR(64), body TEXT);
    SET sql_log_bin = 0;
    INSERT INTO document WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
      SELECT i, MD5(i), REPEAT(CONCAT(MD5(-i), ' lorem ipsum '), 50) FROM n`);
  return `USE shop; BEGIN; ${"UPDATE document SET id = id + 1;".repeat(11)} COMMIT`;
};

const WORKLOADS = { oltp, "oltp-zstd": oltp, bulk, "bulk-zstd": bulk, "giant-zstd": giant };

export type FileName = keyof typeof WORKLOADS;
export const FILE_NAMES = Object.keys(WORKLOADS) as FileName[];

/** The path of a benchmark log, which is recorded on MySQL 8.4 if it is missing. */
export async function benchFile(name: FileName): Promise<string> {
  const path = join(BENCH_DIR, `${name}.binlog`);
  if (existsSync(path)) return path;

  console.error(`Recording ${path}`);
  const options = [
    `--binlog-transaction-compression=${name.endsWith("-zstd") ? "ON" : "OFF"}`,
    "--innodb-buffer-pool-size=2G",
    "--innodb-redo-log-capacity=2G",
  ];
  await withMySql("mysql84", options, async (server) => {
    await server.sql("CREATE DATABASE shop");
    renameSync(await server.record(`${path}.part`, await WORKLOADS[name](server)), path);
  });
  return path;
}
