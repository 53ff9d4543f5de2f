import { existsSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./programs.ts";
import { installWasmBindgen, WASM_TARGET, wasmEnvironment } from "./toolchain.ts";

/** The whole engine; the streaming decoder alone, which is all that some callers load; and the Parquet writer. */
const MODULES = [
  { crate: "binlogscope-wasm", name: "binlogscope" },
  { crate: "binlogscope-wasm-decoder", name: "decoder" },
  { crate: "binlogscope-wasm-parquet", name: "parquet" },
];

export const WASM_FOLDER = join(ROOT, "web/engine/wasm");
export const WASM_FILES = MODULES.map(({ name }) => `${name}_bg.wasm`);

/** What does not run for each event or row is built for size, so that the page loads sooner. */
const OPT_LEVELS = {
  s: ["binlogscope-log", "binlogscope-simulate", "binlogscope-sql", "parquet"],
  z: [
    "binlogscope-export",
    "binlogscope-wasm",
    "binlogscope-engine",
    "binlogscope-reports",
    "binlogscope-rows",
    "binlogscope-schema",
    "binlogscope-text",
    "encoding_rs",
    "ethnum",
    "jiff",
    "rawzip",
    "serde_json",
    "sha1",
    "sha2",
    "tar",
  ],
};
const FOR_SIZE = Object.entries(OPT_LEVELS).flatMap(([level, crates]) =>
  crates.map((crate) => `--config=profile.release.package.${crate}.opt-level="${level}"`),
);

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
  // Merging large functions into their one caller undoes the split into hot and cold code, and costs 45 KB.
  const level = ["-Os", "--gufa", "-Os", "--one-caller-inline-max-function-size=15"];
  // With the copies of a generic function side by side, gzip takes 60 KB more away.
  level.push("--reorder-functions-by-name");
  // The first KiB is the far end of the stack, so small offsets can move into loads and stores.
  level.push("--low-memory-unused", "--zero-filled-memory");
  run("wasm-opt", [...level, ...features, "--strip-debug", "--strip-producers", input, "-o", output], {
    env,
  });
}

function bind(crate: string, name: string, env: NodeJS.ProcessEnv): void {
  const compiled = join(ROOT, "target/wasm", WASM_TARGET, "release", `${crate.replaceAll("-", "_")}.wasm`);
  const wasm = join(WASM_FOLDER, `${name}_bg.wasm`);
  if (modified(wasm) > modified(compiled)) return;

  const flags = ["--target", "web", "--omit-default-module-path", "--out-name", name];
  run("wasm-bindgen", [...flags, "--out-dir", WASM_FOLDER, compiled], { env });
  // Moved aside, so that an interrupted build is not taken for a finished one.
  const unoptimized = join(ROOT, "target/wasm/unoptimized.wasm");
  renameSync(wasm, unoptimized);
  optimizeWasm(unoptimized, wasm, env);
}

/** Compiles the modules and their bindings into `web/engine/wasm`. */
export function buildWasm(): void {
  const env = wasmEnvironment();
  installWasmBindgen(env);
  const crates = MODULES.flatMap(({ crate }) => ["--package", crate]);
  const flags = ["--release", "--target", WASM_TARGET, "--lib", "--features=binlogscope-wasm/text-decoder"];
  run("cargo", ["build", ...flags, ...crates, ...FOR_SIZE], { env });
  for (const { crate, name } of MODULES) bind(crate, name, env);
}
