import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, output } from "./programs.ts";

export const findConda = () => findProgram("micromamba", "mamba", "conda");

const doneMarker = (prefix: string) => join(prefix, "conda-meta", "complete");

/** An interrupted install leaves a folder without the marker. */
export const isInstalled = (prefix: string) => existsSync(doneMarker(prefix));

/** Installs conda-forge packages into a folder of their own, unless they are there already. */
export function condaInstall(prefix: string, packages: readonly string[]): void {
  if (isInstalled(prefix)) return;
  const conda = findConda();
  if (!conda)
    throw new Error(`Install micromamba, mamba or conda: one is needed for ${packages.join(", ")}.`);
  console.log(`Installing ${packages.join(" ")} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  output(conda, ["create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
  writeFileSync(doneMarker(prefix), "");
}
