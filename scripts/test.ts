import { run } from "./programs.ts";
import { chooseSteps, runScript } from "./script.ts";
import { installWasmBindgen, nativeEnvironment, WASM_TARGET, wasmEnvironment } from "./toolchain.ts";

const cargo = (...args: string[]) => run("cargo", args, { env: nativeEnvironment() });
const npx = (...args: string[]) => run("npx", args);

/** The main workspace, and the crates that are kept out of it. */
const MANIFESTS = [".", "fuzz", "tests/bench/floor", "tests/bench/native"].map(
  (folder) => `${folder}/Cargo.toml`,
);

function rustfmt(): void {
  for (const manifest of MANIFESTS) cargo("fmt", "--all", "--check", "--manifest-path", manifest);
}

function clippy(): void {
  // One folder for all, so that they share their dependencies.
  const flags = ["--quiet", "--workspace", "--all-targets", "--target-dir", "target"];
  for (const manifest of MANIFESTS)
    cargo("clippy", ...flags, "--manifest-path", manifest, "--", "--deny", "warnings");
}

function wasmTests(): void {
  const env = wasmEnvironment();
  installWasmBindgen(env);
  run("cargo", ["test", "--package", "binlogscope-wasm", "--target", WASM_TARGET], { env });
}

const STEPS = {
  build: () => run("npm", ["run", "--silent", "build"]),
  rustfmt,
  clippy,
  prettier: () => npx("prettier", "--check", "--log-level", "warn", "."),
  eslint: () => npx("eslint", "--max-warnings", "0", "."),
  tsc: () => npx("tsc"),
  rust: () => cargo("test", "--quiet", "--workspace", "--no-fail-fast"),
  wasm: wasmTests,
  vitest: () => npx("vitest", "run", "--project", "unit"),
  package: () => npx("vitest", "run", "--project", "package"),
  release: () => npx("vitest", "run", "--project", "release"),
  playwright: () => npx("playwright", "test"),
};

/** Runs every chosen step, also after a failure, so that one run shows all that is wrong. */
await runScript(() => {
  const results = chooseSteps(STEPS, process.argv.slice(2)).map(([name, step]) => {
    console.log(`\n== ${name}`);
    const start = performance.now();
    let passed = true;
    try {
      step();
    } catch (error) {
      console.error(error instanceof Error ? error.message : error);
      passed = false;
    }
    return { name, passed, seconds: (performance.now() - start) / 1000 };
  });

  console.log();
  for (const { name, passed, seconds } of results) {
    console.log(`${passed ? "passed" : "FAILED"}  ${name.padEnd(12)}${seconds.toFixed(0).padStart(4)} s`);
  }
  if (results.some(({ passed }) => !passed)) process.exitCode = 1;
});
