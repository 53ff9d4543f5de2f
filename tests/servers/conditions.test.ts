/** The same random conditions go to the command and to a server, and the same rows must come back. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { binlogscopeLines, withMySql } from "./harness/index.ts";
import { Random } from "./random.ts";
import { randomCondition, typedColumns } from "./rows/conditions.ts";

const SERVERS = (process.env.CONDITION_SERVERS ?? "mysql84,mariadb118").split(",");
const SEEDS = (process.env.CONDITION_SEEDS ?? "1,2").split(",").map(Number);
const [ROWS, CONDITIONS] = [60, 1000];
const SESSION = "SET NAMES utf8mb4, sql_mode = '', time_zone = '+00:00';";

describe.each(SERVERS)("%s", (name) => {
  test.each(SEEDS)("seed %i", (seed) =>
    withMySql(name, [], async (server) => {
      const [random, columns] = [new Random(seed), typedColumns(server.isMariaDb)];
      const definitions = columns.map(({ name, type }) => `${name} ${type}`).join(", ");
      await server.sql(
        `${SESSION} CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY, ${definitions}) CHARSET utf8mb4`,
      );
      const cell = ({ values }) => (random.below(8) === 0 ? "NULL" : random.pick(values));
      const rows = Array.from({ length: ROWS }, (_, id) => `(${id}, ${columns.map(cell).join(", ")})`);
      const dump = join(server.folder, "schema.sql");
      await writeFile(dump, await server.mysqldump("--no-data", "-B", "shop"));
      const log = await server.record(
        join(server.folder, "rows.binlog"),
        `${SESSION} INSERT INTO shop.t VALUES ${rows.join(", ")}`,
      );
      const ask = (...flags) => binlogscopeLines("rows", log, "--schema", dump, ...flags);
      const session = await server.session("shop");
      await session.query(SESSION);

      const differences = [];
      let compared = 0;
      for (let left = CONDITIONS; left > 0; left--) {
        const condition = randomCondition(
          columns,
          random,
          server.isMariaDb,
          Number(process.env.CONDITION_DEPTH ?? 2),
        );
        // In the select list, where the optimizer does not rewrite it. An overflow is an error.
        const [found] = await session
          .query(`SELECT id, (${condition}) IS TRUE AS holds FROM t ORDER BY id`)
          .catch((error) => {
            if (!/out of range/.test(error.message)) throw error;
            return [];
          });
        if (!found) continue;
        const theirs = found.filter((row) => row.holds).map((row) => row.id);
        const ours = await ask("--where", condition, "--columns", "id").then(
          (lines) => lines.map((line) => Number(line.after.id)),
          String,
        );
        compared += 1;
        const named = condition.replace(/\bc(\d+)\b/g, (_, at) => `[${columns[at].type}]`);
        if (String(ours) !== String(theirs))
          differences.push(`${named}: ${String(ours).slice(-150)} / ${theirs}`);
      }
      const quotients = columns
        .filter(({ type }) => /^(INT|DECIMAL)/.test(type))
        .map(({ name, type }) => ({ name: `${name} / 100000`, type: `${type} / 100000` }));
      for (const { name, type } of [...columns, ...quotients]) {
        const [groups] = await session.query(
          `SELECT COUNT(*) AS count FROM t GROUP BY ${name} ORDER BY 1 DESC`,
        );
        const [ours, theirs] = [await ask("--count-by", name), groups].map((all) =>
          all.map(({ count }) => count),
        );
        if (String(ours) !== String(theirs)) differences.push(`GROUP BY ${type}: ${ours} / ${theirs}`);
      }
      expect(differences).toEqual([]);
      expect(compared).toBeGreaterThan(CONDITIONS * 0.9);
    }),
  );
});
