import { generateDtsBundle } from "dts-bundle-generator";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "rolldown";
import { ROOT } from "./programs.ts";
import { WASM_FILES, WASM_FOLDER } from "./wasm.ts";

const ENGINE = join(ROOT, "web/engine");
const LIB = join(ROOT, "lib");

/** The `new URL(…, import.meta.url)` forms stay, since they tell the user's bundler which files to copy. */
const assetsBesideCode: Plugin = {
  name: "assets-beside-code",
  transform: (code) =>
    code
      .replaceAll('new URL("./worker.ts"', 'new URL("./worker.js"')
      .replaceAll('new URL("./wasm/', 'new URL("./'),
};

/** Writes the npm package's files to `lib`. */
export async function buildPackage(): Promise<void> {
  rmSync(LIB, { recursive: true, force: true });
  mkdirSync(LIB);
  for (const file of WASM_FILES) copyFileSync(join(WASM_FOLDER, file), join(LIB, file));

  const index = join(ENGINE, "index.ts");
  // Neither a browser's conditions nor Node's apply, so a dependency's code is that which runs in both.
  const common = { transform: { target: "es2022" }, platform: "neutral" } as const;
  await build({ ...common, input: index, plugins: [assetsBesideCode], output: { dir: LIB, format: "es" } });
  // One script without imports runs as a classic worker, as a module and from a Blob.
  await build({ ...common, input: join(ENGINE, "worker.ts"), output: { dir: LIB, format: "iife" } });

  const entry = {
    filePath: index,
    output: { noBanner: true, exportReferencedTypes: false, sortNodes: true },
  };
  const types = generateDtsBundle([entry], { preferredConfigPath: join(ROOT, "tsconfig.package.json") });
  writeFileSync(join(LIB, "index.d.ts"), types.join(""));
}
