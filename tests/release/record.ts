/** Notes what a release answers: `npx tsx tests/release/record.ts PATH/TO/binlogscope PATH/TO/lib/index.js`. */

import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Package from "binlogscope";
import { useCommand, usePackage } from "./uses.ts";

const ENTRIES_KEPT = 2;

/** Sentences for people. They may be reworded, so only their presence is noted. */
const PROSE = new Set("answer title evidence advice remedy message assumptions warnings".split(" "));

function shortened(key: string, value: unknown): unknown {
  if (PROSE.has(key)) return Array.isArray(value) ? [] : "…";
  return Array.isArray(value) ? value.slice(0, ENTRIES_KEPT) : value;
}

function save(name: string, answers: Record<string, unknown>): void {
  const lines = Object.entries(answers).map(
    ([use, answer]) => `${JSON.stringify(use)}: ${JSON.stringify(answer, shortened)}`,
  );
  writeFileSync(new URL(name, import.meta.url), `{\n${lines.join(",\n")}\n}\n`);
}

const [program = "", index = ""] = process.argv.slice(2);
save("command.json", useCommand(resolve(program)));
save("package-calls.json", await usePackage((await import(pathToFileURL(index).href)) as typeof Package));
