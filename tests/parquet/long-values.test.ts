/** Long values take a way of their own into a file. DuckDB must read them as the server has them. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { output } from "../../scripts/programs.ts";
import { pythonWith } from "../../scripts/python.ts";
import { built } from "../engine/fixtures.ts";
import { binlogscope, withMySql } from "../servers/harness/index.ts";

const WORK = `BEGIN;
  INSERT INTO t VALUES (1, 'short', NULL); INSERT INTO other VALUES (1);
  INSERT INTO t VALUES (2, REPEAT('é "x"', 2000001), AES_ENCRYPT(REPEAT('a', 9000000), 'key', MD5(1)));
  INSERT INTO other VALUES (2); INSERT INTO t VALUES (3, NULL, 'short');
  UPDATE t SET body = CONCAT(body, '!') WHERE id = 2;
  COMMIT`;
const SUMS = "SELECT id, MD5(body), MD5(scan) FROM shop.t ORDER BY id";
const READ = `
import duckdb, sys
rows = f"SELECT after.* FROM '{sys.argv[1]}/shop/t/*.parquet' WHERE op = 'update' OR after.id <> 2"
for row in duckdb.sql(f"SELECT id, md5(body), md5(scan) FROM ({rows}) ORDER BY id").fetchall():
    print(*("NULL" if cell is None else cell for cell in row), sep="\\t")`;

test.each(["OFF", "ON"])("with compression %s, from the command and from wasm", (compression) =>
  withMySql(
    "mysql84",
    ["--binlog-row-metadata=FULL", "--block-encryption-mode=aes-128-cbc"],
    async (server) => {
      await server.sql(`CREATE DATABASE shop; CREATE TABLE shop.other (id INT PRIMARY KEY);
      CREATE TABLE shop.t (id INT PRIMARY KEY, body LONGTEXT, scan LONGBLOB)`);
      const [path, native, wasm] = ["long.binlog", "native", "wasm"].map((name) => join(server.folder, name));
      await server.record(path, `USE shop; SET binlog_transaction_compression = ${compression}; ${WORK}`);

      await binlogscope("rows", path, "--parquet", native);
      const log = await built.open(path, { workers: 2 });
      for await (const file of log.parquetFiles()) {
        mkdirSync(dirname(join(wasm, file.path)), { recursive: true });
        writeFileSync(join(wasm, file.path), file.bytes);
      }
      await log.close();

      const expected = (await server.rows(SUMS)).map((row) => row.join("\t"));
      expect(expected).toHaveLength(3);
      for (const folder of [native, wasm])
        expect(
          output(join(pythonWith("duckdb"), "python"), ["-c", READ, folder])
            .trim()
            .split("\n"),
        ).toEqual(expected);
    },
  ),
);
