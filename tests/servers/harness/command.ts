import { join } from "node:path";
import { ROOT, run } from "../../../scripts/programs.ts";
import { capture } from "./process.ts";

let path = process.env.BINLOGSCOPE;

/** The command that BINLOGSCOPE names, or else a release build of this checkout. */
export function commandPath(): string {
  if (!path) {
    run("cargo", ["build", "--release", "--quiet"]);
    path = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release", "binlogscope");
  }
  return path;
}

/** What the command prints. Rejects unless it exits with 0. */
export function binlogscope(...args: (string | number)[]): Promise<Buffer> {
  return capture(commandPath(), args.map(String));
}

/** The one object that the command prints with `--json`. */
export async function binlogscopeJson<T>(...args: (string | number)[]): Promise<T> {
  return JSON.parse((await binlogscope(...args, "--json")).toString()) as T;
}

/** The lines that the command prints with `--json`. */
export async function binlogscopeLines<T>(...args: (string | number)[]): Promise<T[]> {
  const lines = (await binlogscope(...args, "--json")).toString().split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line) as T);
}
