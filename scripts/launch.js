// Runs a TypeScript script, after installing the npm packages if they are missing or out of date.
// It is JavaScript because it must run in a fresh clone.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = new URL("..", import.meta.url);

/**
 * @param {string} path
 * @returns {Record<string, { version: string; optional?: boolean }>}
 */
function packagesIn(path) {
  const file = new URL(path, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

function isInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").StdioOptions} stdio
 */
function runOrExit(program, args, stdio) {
  const { status, error } = spawnSync(program, args, { cwd: fileURLToPath(root), stdio });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled()) runOrExit("npm", ["ci", "--include=dev", "--ignore-scripts"], ["ignore", 2, 2]);
runOrExit(process.execPath, ["--import", "tsx", ...process.argv.slice(2)], "inherit");
