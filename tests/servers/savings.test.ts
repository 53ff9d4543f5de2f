/** The same work under each setting. What the workload predicts from the plain log must be what the server writes. */

import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Workload } from "binlogscope";
import { expect, test } from "vitest";
import { binlogscopeJson, type MySqlName, withMySql } from "./harness/index.ts";
import { Random } from "./random.ts";

const SERVERS = (process.env.SAVINGS_SERVERS ?? "mysql84,mariadb").split(",") as MySqlName[];
const WORDS = "order parcel ticket member device basket coupon review ledger visit".split(" ");

function shop(random: Random) {
  const text = (words) =>
    Array.from({ length: words }, () => `${random.pick(WORDS)}${random.below(999)}`).join(" ");
  const row = (id) => `(${id}, ${random.below(1e6)}, '${text(4)}', '${text(random.below(150))}')`;
  const rows = (first, count) => Array.from({ length: count }, (_, at) => row(first + at)).join();
  const setup = `DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop;
    CREATE TABLE item (id INT PRIMARY KEY, n INT, name VARCHAR(80), body TEXT); INSERT INTO item VALUES ${rows(1, 3000)}`;
  const step = (at) =>
    random.pick([
      `UPDATE item SET n = n + 1 WHERE id = ${1 + random.below(2000)}`,
      `UPDATE item SET name = '${text(3)}', n = n - 1 WHERE id > ${random.below(2000)} LIMIT 3`,
      `UPDATE item SET body = '${text(40)}' WHERE id = ${1 + random.below(2000)}`,
      `INSERT INTO item VALUES ${rows(5000 + 2 * at, 2)}`,
      `DELETE FROM item WHERE id = ${2001 + at}`,
    ]);
  const small = Array.from({ length: 900 }, (_, at) => step(at)).join(";\n");
  return { setup, works: { small, mixed: `${small}; UPDATE item SET n = n + 7` } };
}

test.each(SERVERS)("on %s, each predicted saving is within a tenth of the real one", { timeout: 0 }, (name) =>
  withMySql(name, [], async (server) => {
    const { setup, works } = shop(new Random(1));
    const dump = join(server.folder, "schema.sql");
    let count = 0;
    const record = async (work, setting?: string) => {
      await server.sql(setup);
      writeFileSync(dump, await server.mysqldump("--no-data", "--no-tablespaces", "-B", "shop"));
      if (setting) await server.sql(`SET GLOBAL ${setting}`);
      const log = await server.record(join(server.folder, `${++count}.binlog`), `USE shop; ${work}`);
      if (setting) await server.sql(`SET GLOBAL ${setting.split("=")[0]} = DEFAULT`);
      return log;
    };
    for (const [kind, work] of Object.entries(works)) {
      const plain = await record(work);
      const { savings } = await binlogscopeJson<Workload>("workload", plain, "--schema", dump);
      expect(savings).toHaveLength(3);
      for (const { setting, savedBytes } of savings) {
        const saved = statSync(plain).size - statSync(await record(work, setting)).size;
        console.log(`${name} ${kind} ${setting}: predicted / real = ${(savedBytes / saved).toFixed(3)}`);
        expect.soft(Math.abs(savedBytes / saved - 1), `${kind} ${setting}`).toBeLessThan(0.1);
      }
    }
  }),
);
