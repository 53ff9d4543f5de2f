import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { MySql, binlogscopeJson, withPostgres } from "./harness/index.ts";
import { MYSQL_SCHEMA, createInPostgres, spillOf, transactions, type Spill } from "./reorder-workload.ts";

const WORKLOAD = transactions(6000).join("\n");

describe("spill predicted from a MySQL binlog", () => {
  let log: string;

  beforeAll(async () => {
    const mysql = await MySql.start("mysql84");
    await mysql.sql(MYSQL_SCHEMA);
    log = await mysql.record(join(mysql.folder, "orders.binlog"), `USE shop; ${WORKLOAD}`);
    await mysql.kill();
    return () => mysql.stop();
  });

  test.for([
    ["pg16", "scan"],
    ["pg18", "heap"],
  ] as const)("is within 5 percent of %s's own", ([server, policy]) =>
    withPostgres(server, [], async (postgres) => {
      for (const [identity, cost] of [
        ["DEFAULT", "postgres"],
        ["FULL", "postgres-full"],
      ] as const) {
        for (const kib of [64, 1024]) {
          await createInPostgres(postgres, identity);
          const real = await spillOf(postgres, WORKLOAD, kib);
          const flags = ["--memory", kib * 1024, "--policy", policy, "--cost", cost];
          const ours = await binlogscopeJson<Spill>("simulate", "reorder", log, ...flags);
          console.log(
            `${server}, identity ${identity}, ${kib} KiB: ${ours.spillBytes} for ${real.spillBytes}`,
          );

          expect(Math.abs(ours.spillBytes / real.spillBytes - 1)).toBeLessThan(0.05);
          expect(Math.abs(ours.spillCount - real.spillCount)).toBeLessThanOrEqual(1 + 0.05 * real.spillCount);
          expect(ours.spillTxns).toBe(real.spillTxns);
        }
      }
    }),
  );
});
