/** Holds the command's answers for a recording against the server. */

import type { RowChange } from "binlogscope";
import { commandPath, execute } from "../harness/index.ts";
import type { Database } from "./database.ts";
import { type History, record, type Recording } from "./recording.ts";

const FLAGS = {
  rows: ["rows", "--json"],
  undo: ["sql", "--undo"],
  replay: ["sql"],
  batch: ["sql", "--batch"],
};

export interface Trial {
  mode: keyof typeof FLAGS;
  dump: "none" | keyof Recording["dumps"];
}

/** `stopped`: the server rejects a value for a generated column, as a warning said that it might. */
export interface Verdict {
  outcome: "right" | "refused" | "stopped" | "wrong";
  reason?: string;
}

export const TRIALS = Object.keys(FLAGS).flatMap((mode) =>
  ["none", "earlier", "middle", "later"].map((dump) => ({ mode, dump }) as Trial),
);

const imageOf = (change: RowChange) => change.before ?? change.after ?? {};

/** Where the character set is not known, ASCII is shown as text, also if the column was a binary one. */
function asText(cell: unknown): unknown {
  const isAscii = typeof cell === "string" && /^0x([2-7][\dA-F])*$/.test(cell);
  return isAscii ? Buffer.from(cell.slice(2), "hex").toString() : cell;
}

function judgeRows({ changes }: Recording, output: string): Verdict {
  const all = output
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line) as RowChange);
  let verdict: Verdict = { outcome: "right" };
  for (const { step, start, end, before, after } of changes) {
    const own = all.filter(({ offset, table }) => offset >= start && offset < end && table === step.table);
    const names = Object.keys(before[0] ?? after[0] ?? {});
    if (own.some((change) => "@1" in imageOf(change))) {
      verdict = { outcome: "refused", reason: "columns without names" };
      continue;
    }
    // A versioned table logs its history too, and an ambiguous value claims nothing.
    if (
      own.some(
        (change) => "row_end" in imageOf(change) || `@${String(names.length + 2)}` in (change.after ?? {}),
      )
    )
      continue;
    const unsure = own.flatMap((change) => change.ambiguous ?? []).filter((name) => names.includes(name));
    if (unsure.length > 0) verdict = { outcome: "refused", reason: "values marked ambiguous" };
    // MariaDB 11.8 leaves generated columns, whose names start with g here, out of before and after images.
    const isLogged = (name: string) =>
      !name.startsWith("g") || own.every((change) => name in imageOf(change));
    const sure = names.filter((name) => !unsure.includes(name) && isLogged(name));
    const texts = (rows: (Record<string, unknown> | null)[]) =>
      rows.flatMap((row) => (row ? [JSON.stringify(sure.map((name) => asText(row[name])))] : [])).sort();
    const ours = texts([...before, ...own.map((change) => change.after)]);
    const theirs = texts([...after, ...own.map((change) => change.before)]);
    if (ours.join() !== theirs.join())
      return { outcome: "wrong", reason: `${step.sql}\n${ours.join()}\n${theirs.join()}` };
  }
  return verdict;
}

export class Judge {
  readonly #verdicts = new Map<string, Verdict | undefined>();
  #isAtEnd = true;
  #twin: string | null | undefined;

  constructor(
    private readonly database: Database,
    private readonly recording: Recording,
  ) {}

  /** Nothing, if the history has no mistake that a twin can do without. */
  async try({ mode, dump }: Trial): Promise<Verdict | undefined> {
    const { log, dumps, changes } = this.recording;
    const mistakes = changes.filter(({ step }) => step.kind === "mistake");
    if (mode === "undo" && mistakes.length === 0) return undefined;
    const range =
      mode === "undo"
        ? [
            `--start-position=${String(mistakes[0]?.start)}`,
            `--stop-position=${String(mistakes.at(-1)?.end)}`,
          ]
        : [];
    const schema = dump === "none" ? [] : ["--schema", dumps[dump]];
    const { status, stdout, stderr } = await execute(commandPath(), [
      ...FLAGS[mode],
      log,
      ...schema,
      ...range,
    ]);
    const refusal = /cannot be (?:replayed|undone): (.*)/.exec(stderr)?.[1];
    if (status === 1 && stdout.length === 0 && refusal)
      return {
        outcome: "refused",
        reason: refusal.replace(/shop\.\S+/g, "T").replace(/, in transaction.*|: .*/, ""),
      };
    // Shrinking can leave a dump without tables.
    if (stderr.includes("has no CREATE TABLE")) return undefined;
    if (status !== 0) return { outcome: "wrong", reason: stderr };
    if (mode === "rows") return judgeRows(this.recording, stdout.toString());
    const statements = stdout.toString("latin1").replace(/^-- .*\n/gm, "");
    if (!this.#verdicts.has(statements))
      this.#verdicts.set(statements, await this.#run(mode === "undo", stdout, stderr));
    return this.#verdicts.get(statements);
  }

  async #play(steps: History["steps"]): Promise<boolean[]> {
    await this.database.reset(this.recording.setup);
    const results = [];
    for (const step of steps) results.push(step.kind === "dump" || (await this.database.run(step)));
    return results;
  }

  /** The contents without the mistake. */
  async #unharmed(): Promise<string | null> {
    const { steps, unharmed } = this.recording;
    if (steps.at(-1)?.kind === "mistake") return unharmed ?? null;
    const withMistake = (await this.#play(steps)).at(-1);
    const without = (await this.#play(steps.filter(({ kind }) => kind !== "mistake"))).at(-1);
    this.#isAtEnd = false;
    return withMistake === without ? this.database.contents() : null;
  }

  async #run(undo: boolean, script: Buffer, warnings: string): Promise<Verdict | undefined> {
    const expected = undo ? (this.#twin ??= await this.#unharmed()) : this.recording.contents;
    if (expected === null) return undefined;
    if (!undo || !this.#isAtEnd) await this.#play(undo ? this.recording.steps : []);
    this.#isAtEnd = false;
    const error = await this.database.server.sql(script).then(
      () => undefined,
      (error: unknown) => String(error),
    );
    if (error?.includes("ERROR 3105") && warnings.includes("generated"))
      return { outcome: "stopped", reason: "a generated column" };
    const contents = error ?? (await this.database.contents());
    if (contents === expected) return { outcome: "right" };
    const lacking = (a: string, b: string) =>
      a
        .split("\n")
        .filter((line) => !b.split("\n").includes(line))
        .join("\n");
    return {
      outcome: "wrong",
      reason: error ?? `Has:\n${lacking(contents, expected)}\nLacks:\n${lacking(expected, contents)}`,
    };
  }
}

/** A history without every step that the trial does not need in order to go wrong, and its verdict. */
export async function shrink(database: Database, history: History, trial: Trial, verdict: Verdict) {
  for (const list of ["steps", "setup"] as const) {
    for (let at = history[list].length - 1; at >= 0; at--) {
      const smaller = { ...history, [list]: history[list].toSpliced(at, 1) };
      const again = await new Judge(database, await record(database, smaller)).try(trial);
      if (again?.outcome === "wrong") [history, verdict] = [smaller, again];
    }
  }
  const lines = [...history.setup, "-- log", ...history.steps.map(({ kind, sql }) => `/* ${kind} */ ${sql}`)];
  return `${trial.mode}, dump ${trial.dump}${history.isMarked ? ", marked" : ""}:\n${lines.join(";\n")}\n${verdict.reason ?? ""}`;
}
