import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./programs.ts";

const FOLDER = join(ROOT, ".toolchain/python");

/** The folder of programs of a Python environment in the checkout, with these packages from PyPI. */
export function pythonWith(...packages: string[]): string {
  if (!existsSync(join(FOLDER, "bin/pip"))) run("python3", ["-m", "venv", FOLDER]);
  run(join(FOLDER, "bin/pip"), ["install", "--quiet", "--disable-pip-version-check", ...packages]);
  return join(FOLDER, "bin");
}
