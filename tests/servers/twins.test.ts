/** Repair against a twin without the mistakes. `TWINS=1-200 TWIN_SERVERS=mysql57` chooses other seeds and servers. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { RepairPlan } from "binlogscope";
import { expect, test } from "vitest";
import {
  binlogscope,
  binlogscopeJson,
  commandPath,
  execute,
  type MySql,
  type MySqlName,
  withMySql,
} from "./harness/index.ts";
import { Random } from "./random.ts";
import { Traffic } from "./twins/traffic.ts";
import { Twins } from "./twins/twins.ts";

const [FIRST, LAST] = (process.env.TWINS ?? "1-25").split("-").map(Number);
const SERVERS = (process.env.TWIN_SERVERS ?? "mysql84,mariadb").split(",") as MySqlName[];
const STEPS = 90;

/** Gives the twins, and the arguments of `repair`. */
async function play(server: MySql, seed: number): Promise<[Twins, string[]]> {
  const random = new Random(seed);
  const traffic = new Traffic(random, server.isMariaDb);
  const twins = await Twins.create(server, random, traffic.setup());
  const dump = async (name) => {
    const path = join(server.folder, name);
    await writeFile(path, await server.mysqldump("--no-data", "--no-tablespaces", "-B", "shop"));
    return ["--schema", path];
  };
  await server.sql("FLUSH BINARY LOGS");
  const [earlier, first] = [await dump("earlier.sql"), (await server.logs()).length - 1];
  for (let step = 0; step < STEPS || twins.mistakes.length === 0; step++) {
    const roll = random.below(100);
    if (roll < (step < STEPS / 2 ? 14 : 3)) await twins.err(traffic.mistake(), traffic.good());
    else if (roll < 96) await twins.work(traffic.good(), traffic.mistake()[0]);
    else if (roll < 98) await server.sql("FLUSH BINARY LOGS");
    else await twins.alter(traffic.ddl() ?? "DO 0");
  }
  await server.sql("FLUSH BINARY LOGS");
  const logs = (await server.logs()).slice(first, -1);
  const additive = traffic.additive.flatMap((name) => ["--additive", name]);
  const command = ["repair", ...logs, "--include-gtids", twins.mistakes.join(), ...additive];
  // A later dump may leave a column's old place or character set open. The remedy is an earlier one.
  const withLater = [...command, ...(await dump("later.sql")), "--schema-time", "after"];
  const { status, stderr } = await execute(commandPath(), withLater);
  if (status !== 0) expect(stderr).toMatch(/old place is open|changed the type of|replaced the type of/);
  return [
    twins,
    status === 0 && seed % 4 > 0 ? withLater : [...command, ...earlier, "--schema-time", "before"],
  ];
}

test.each(SERVERS)("on %s, a repaired database equals its twin", { timeout: 0 }, (name) =>
  withMySql(
    name,
    ["--innodb-buffer-pool-size=64M", "--loose-log-bin-compress-min-len=10"],
    async (server) => {
      const totals = { restored: 0, kept: 0, merged: 0, lost: 0 };
      for (let seed = FIRST; seed <= LAST; seed++) {
        if (name !== "mysql57")
          await server.sql(`SET GLOBAL binlog_row_metadata = ${seed % 5 === 0 ? "FULL" : "DEFAULT"}`);
        const [twins, command] = await play(server, seed);
        const story = `Seed ${seed}:\n${twins.history.join("\n")}\n`;
        const plan = await binlogscopeJson<RepairPlan>(...command);
        for (const { cells } of plan.tables) for (const key in cells) totals[key] += cells[key];

        const moved = await server.runClient(await binlogscope(...command, "--list-moved"));
        expect([moved.stderr, moved.stdout.toString()], story).toEqual(["", ""]);
        const script = await binlogscope(...command, ...(seed % 3 === 0 ? ["--chunk-rows", "4"] : []));
        // An unlogged cascade can put a line's basket out of reach, and an added column can keep rows from trading
        // keys. The script must then name those rows.
        const lost = [...script.toString().matchAll(/^-- shop\.(line|typed):(\d+): beyond repair/gm)];
        const contents = async (database) =>
          (await twins.contents(database)).filter(
            (row) => !lost.some(([, table, id]) => row.startsWith(`${table} ["${id}"`)),
          );
        const wanted = await contents("twin");
        for (const flags of [[], ["--force"]]) {
          const { stderr } = await server.runClient(script, ...flags);
          if (flags.length === 0) expect(stderr, story + script.toString()).toBe("");
          expect(await contents("shop"), story + script.toString()).toEqual(wanted);
        }
        await twins.close();
      }
      console.log(name, totals);
      expect(Math.min(totals.restored, totals.kept, totals.merged)).toBeGreaterThan(0);
      expect(totals.lost).toBeLessThan(totals.restored / 100);
    },
  ),
);
