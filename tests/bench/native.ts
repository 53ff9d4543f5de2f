import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { debianProgram, ROOT, run } from "../../scripts/programs.ts";
import { nativeEnvironment } from "../../scripts/toolchain.ts";
import { mysqlProgram } from "../servers/harness/index.ts";

const TARGET = join(ROOT, "target/bench");

/** Builds one of the programs in `native/`, and gives its path. */
export function benchProgram(name: "baseline" | "repeat"): string {
  const crate = ["--manifest-path", "tests/bench/native/Cargo.toml", "--target-dir", TARGET];
  run("cargo", ["build", "--quiet", "--release", ...crate, "--bin", name], { env: nativeEnvironment() });
  return join(TARGET, "release", name);
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Runs a program with its output thrown away, and gives its messages. */
async function runSilently(program: string, args: string[]): Promise<string> {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  const [messages] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (child.exitCode !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${messages}`);
  return messages;
}

export const timeProgram = (program: string, ...args: string[]) =>
  secondsOf(() => runSilently(program, args));

export const timeMysqlbinlog = (path: string) =>
  timeProgram(mysqlProgram("mysql84", "mysqlbinlog"), "--no-defaults", "--verbose", path);

/** A program's peak resident memory in bytes, as GNU time reports it. */
export async function peakMemory(program: string, ...args: string[]): Promise<number> {
  const messages = await runSilently(debianProgram("time", "gtime", "time"), [
    "--format=%M",
    program,
    ...args,
  ]);
  return Number(messages.trim().split("\n").at(-1)) * 1024;
}
