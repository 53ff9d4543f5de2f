import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface Outcome {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

export type ExecuteOptions = Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid" | "timeout"> & {
  input?: string | Uint8Array;
};

/** Runs a program to its end, whatever its exit status. */
export async function execute(
  program: string,
  args: string[],
  options: ExecuteOptions = {},
): Promise<Outcome> {
  const child = spawn(program, args, options);
  // A program that fails early closes its input; its status and message say why.
  child.stdin.on("error", () => {});
  child.stdin.end(options.input);
  const [stdout, stderr] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status: child.exitCode, stdout, stderr };
}

/** What a program prints. Rejects with its message if it fails. */
export async function capture(
  program: string,
  args: string[],
  options: ExecuteOptions = {},
): Promise<Buffer> {
  const { status, stdout, stderr } = await execute(program, args, options);
  if (status !== 0) throw new Error(`${program} exited with ${status}: ${stderr.slice(0, 2000)}`);
  return stdout;
}

/** Asks ten times a second until the answer is yes. */
export async function waitUntil(what: string, isTrue: () => Promise<boolean>, seconds = 300): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await isTrue())) {
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s in vain until ${what}`);
    await sleep(100);
  }
}

/** A server process, which does not outlive this one. */
export class Daemon {
  readonly #child: ChildProcess;

  constructor(program: string, args: string[], options: SpawnOptions = {}) {
    const child = spawn(program, args, { stdio: "ignore", ...options });
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    child.once("exit", () => process.off("exit", kill));
    this.#child = child;
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  async end(signal: NodeJS.Signals): Promise<void> {
    if (!this.isRunning) return;
    this.#child.kill(signal);
    await once(this.#child, "exit");
  }
}
