import { buildPackage } from "./package.ts";
import { run } from "./programs.ts";
import { chooseSteps, runScript } from "./script.ts";
import { buildWasm } from "./wasm.ts";

const STEPS = {
  wasm: buildWasm,
  package: buildPackage,
  site: () => run("npx", ["vite", "build", "--logLevel", "warn"]),
};

await runScript(async () => {
  for (const [, step] of chooseSteps(STEPS, process.argv.slice(2))) await step();
});
