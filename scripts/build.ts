import { buildPackage } from "./package.ts";
import { run } from "./programs.ts";
import { chooseSteps, runScript } from "./script.ts";
import { nativeEnvironment } from "./toolchain.ts";
import { buildWasm } from "./wasm.ts";

/** The engine's requests, types, bounds and labels as TypeScript. */
function generateTypes(): void {
  const flags = ["--quiet", "--package", "binlogscope-engine", "--bin", "typescript"];
  run("cargo", ["run", ...flags, "web/engine/generated"], { env: nativeEnvironment() });
}

const STEPS = {
  types: generateTypes,
  wasm: buildWasm,
  package: buildPackage,
  site: () => run("npx", ["vite", "build", "--logLevel", "warn"]),
};

await runScript(async () => {
  for (const [, step] of chooseSteps(STEPS, process.argv.slice(2))) await step();
});
