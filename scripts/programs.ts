import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The root of the checkout. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const isRoot = process.getuid?.() === 0;

/** The path of the first of these programs that is installed. */
export function findProgram(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a program in the checkout, on this terminal, and throws if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { error, status, signal, stderr } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: "inherit",
    maxBuffer: Infinity,
    ...options,
  });
  if (status !== 0) {
    const cause = error?.message ?? signal ?? `exit status ${status}`;
    throw new Error(`${[program, ...args].join(" ")} failed (${cause})\n${stderr ?? ""}`.trim());
  }
}

/** What a program prints. Throws if it fails. */
export function output(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd: ROOT,
    maxBuffer: Infinity,
    ...options,
  });
  if (status !== 0) {
    throw new Error(`${[program, ...args].join(" ")} failed: ${error?.message ?? stderr}`);
  }
  return stdout.toString();
}

/** Finds a program, installing its Debian package first where that needs no password. */
export function debianProgram(debianPackage: string, ...names: string[]): string {
  if (!findProgram(...names) && isRoot && findProgram("apt-get")) {
    console.log(`Installing ${debianPackage}`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    output("apt-get", ["update"], { env });
    output("apt-get", ["install", "--yes", "--no-install-recommends", debianPackage], { env });
  }
  const path = findProgram(...names);
  if (!path) {
    throw new Error(`${names[0]} is not on PATH. On Debian: sudo apt-get install ${debianPackage}`);
  }
  return path;
}
