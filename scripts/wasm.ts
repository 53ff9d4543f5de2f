import { existsSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./programs.ts";
import { installWasmBindgen, WASM_TARGET, wasmEnvironment } from "./toolchain.ts";

const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

const modified = (path: string) => (existsSync(path) ? statSync(path).mtimeMs : 0);

export function optimizeWasm(input: string, output: string, env: NodeJS.ProcessEnv): void {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  run("wasm-opt", ["-O3", ...features, "--strip-debug", "--strip-producers", input, "-o", output], { env });
}

/** Compiles the engine into `web/engine/wasm`. */
export function buildWasm(): void {
  const env = wasmEnvironment();
  installWasmBindgen(env);
  const crate = ["--package", "binlogscope-wasm", "--lib"];
  run("cargo", ["build", "--release", "--target", WASM_TARGET, ...crate], { env });

  const compiled = join(ROOT, "target/wasm", WASM_TARGET, "release/binlogscope_wasm.wasm");
  const folder = join(ROOT, "web/engine/wasm");
  const wasm = join(folder, "binlogscope_bg.wasm");
  if (modified(wasm) > modified(compiled)) return;

  const flags = ["--target", "web", "--omit-default-module-path", "--out-name", "binlogscope"];
  run("wasm-bindgen", [...flags, "--out-dir", folder, compiled], { env });
  // Moved aside, so that an interrupted build is not taken for a finished one.
  const unoptimized = join(ROOT, "target/wasm/unoptimized.wasm");
  renameSync(wasm, unoptimized);
  optimizeWasm(unoptimized, wasm, env);
}
