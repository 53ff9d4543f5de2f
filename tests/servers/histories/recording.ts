/** Runs a history on a server, and keeps its log, its dumps and what its tables held. */

import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../random.ts";
import type { Database, Row, Step } from "./database.ts";
import { Steps } from "./steps.ts";

export interface History {
  /** What runs before the log. */
  setup: string[];
  steps: Step[];
  /** Whether the dumps have their GTID set or position. */
  isMarked: boolean;
}

export interface RowsStep {
  step: Step;
  start: number;
  end: number;
  before: Row[];
  after: Row[];
}

export interface Recording extends History {
  log: string;
  dumps: { earlier: string; middle: string; later: string };
  changes: RowsStep[];
  contents: string;
  /** The contents before the mistake. */
  unharmed?: string;
}

/** Rows, DDL and statements with a dump somewhere among them, then a mistake, and then perhaps more DDL. */
async function* randomSteps(steps: Steps, random: Random): AsyncGenerator<Step> {
  const count = 6 + random.below(8);
  const middle = random.below(count);
  for (let at = 0; at < count; at++) {
    if (at === middle) yield { kind: "dump", sql: "" };
    const roll = random.below(10);
    yield await (roll < 5 ? steps.rows("rows") : roll < 8 ? steps.ddl() : steps.statements());
  }
  for (let left = 1 + random.below(3); left > 0; left--) yield await steps.rows("mistake");
  if (random.below(4) === 0) yield await steps.ddl();
}

export async function recordRandom(database: Database, seed: number): Promise<Recording> {
  const random = new Random(seed);
  const steps = new Steps(random, database);
  const setup: string[] = [];
  await database.reset([]);
  while (setup.length < 5) {
    const step = setup.length < 2 ? steps.createTable() : await steps.rows("rows", true);
    if (await database.run(step)) setup.push(step.sql);
  }
  return recordFromHere(database, { setup, isMarked: seed % 2 === 0 }, randomSteps(steps, random));
}

export async function record(database: Database, history: History): Promise<Recording> {
  await database.reset(history.setup);
  return recordFromHere(database, history, history.steps);
}

async function recordFromHere(
  database: Database,
  { setup, isMarked }: Omit<History, "steps">,
  source: Iterable<Step> | AsyncIterable<Step>,
): Promise<Recording> {
  const { server } = database;
  const marks = server.isMariaDb ? ["--master-data=2"] : [];
  const flags = isMarked ? marks : server.isMariaDb ? [] : ["--set-gtid-purged=OFF"];
  const dump = async (name: string) => {
    const path = join(server.folder, `${name}.sql`);
    writeFileSync(
      path,
      await server.mysqldump("--no-data", "--no-tablespaces", "--databases", "shop", ...flags),
    );
    return path;
  };
  await database.query("FLUSH BINARY LOGS");
  const name = (await database.query("SHOW BINARY LOGS")).at(-1)?.Log_name ?? "";
  const [live, log, earlier] = [join(server.dataDir, name), join(server.folder, name), await dump("earlier")];
  const steps: Step[] = [];
  const changes: RowsStep[] = [];
  let middle = earlier;
  let unharmed: string | undefined;
  for await (const step of source) {
    steps.push(step);
    if (step.kind === "dump") {
      middle = await dump("middle");
      continue;
    }
    if (step.kind === "mistake") unharmed ??= await database.contents();
    const { table } = step;
    const before = table && (await database.rows(table).catch(() => undefined));
    const start = statSync(live).size;
    if ((await database.run(step)) && table && before)
      changes.push({ step, start, end: statSync(live).size, before, after: await database.rows(table) });
  }
  const [later, contents] = [await dump("later"), await database.contents()];
  await database.query("FLUSH BINARY LOGS");
  copyFileSync(live, log);
  await database.query(`PURGE BINARY LOGS TO '${name}'`);
  return { setup, isMarked, steps, log, dumps: { earlier, middle, later }, changes, contents, unharmed };
}
