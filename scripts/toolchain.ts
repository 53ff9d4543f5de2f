import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { condaInstall, findConda, isInstalled } from "./conda.ts";
import { findProgram, ROOT, run } from "./programs.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";

const TOOLCHAIN = join(ROOT, ".toolchain");
const CRATE_PROGRAMS = join(TOOLCHAIN, "bin");
const CONDA_PREFIX = join(TOOLCHAIN, "conda");
const CONDA_PACKAGES = ["rust=1.96.0", `rust-std-${WASM_TARGET}=1.96.0`, "clang", "llvm-tools", "binaryen"];
const RUSTUP_TIME_LIMIT_MS = 120_000;

type Environment = NodeJS.ProcessEnv;

const withPath = (folder: string, env: Environment) => ({ ...env, PATH: folder + delimiter + env.PATH });

/** What a program answers, or nothing if it is absent or fails. */
function ask(program: string, args: string[], env = process.env): string {
  const { status, stdout } = spawnSync(program, args, { env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}

function firstMatch(file: string, pattern: RegExp): string {
  const found = pattern.exec(readFileSync(join(ROOT, file), "utf8"))?.[1];
  if (!found) throw new Error(`${file} has nothing like ${pattern}`);
  return found;
}

const oldestRust = () => firstMatch("crates/cli/Cargo.toml", /rust-version = "(.+)"/);

function hasRust(): boolean {
  const version = ask("rustc", ["--version"]).split(" ")[1] ?? "0";
  return version.localeCompare(oldestRust(), "en", { numeric: true }) >= 0;
}

function hasWasmTarget(): boolean {
  return existsSync(ask("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]));
}

/** The parts of a wasm toolchain that PATH lacks, each with how to get it. */
function missingParts(): string[] {
  const parts: [boolean, string][] = [
    [hasRust(), `Rust ${oldestRust()} or newer`],
    [hasWasmTarget(), `Rust's wasm target: rustup target add ${WASM_TARGET}`],
    [
      ask("clang", ["--print-targets"]).includes("wasm32"),
      "clang with its wasm32 target (Debian: clang; Homebrew: llvm)",
    ],
    [!!findProgram("llvm-ar"), "llvm-ar (Debian, Homebrew: llvm)"],
    [Number(/\d+/.exec(ask("wasm-opt", ["--version"]))) >= 116, "wasm-opt 116 or newer (binaryen)"],
  ];
  return parts.filter(([isPresent]) => !isPresent).map(([, advice]) => advice);
}

function compilerEnvironment(): Environment {
  if (missingParts().length === 0) return process.env;
  if (isInstalled(CONDA_PREFIX) || findConda()) {
    condaInstall(CONDA_PREFIX, CONDA_PACKAGES);
    return withPath(join(CONDA_PREFIX, "bin"), process.env);
  }
  if (!hasWasmTarget() && findProgram("rustup")) {
    // Without a network, rustup waits for ever.
    spawnSync("rustup", ["target", "add", WASM_TARGET], { stdio: "inherit", timeout: RUSTUP_TIME_LIMIT_MS });
  }
  const missing = missingParts();
  if (missing.length === 0) return process.env;
  const advice = "Install micromamba, mamba or conda, and this command does the rest. Or else install:";
  throw new Error([advice, ...missing].join("\n  - "));
}

/** An environment that compiles Rust and C to wasm. What is missing is installed into `.toolchain`. */
export function wasmEnvironment(): Environment {
  // A folder of its own: this may be another compiler than the one that builds the command.
  return withPath(CRATE_PROGRAMS, {
    ...compilerEnvironment(),
    CARGO_TARGET_DIR: join(ROOT, "target", "wasm"),
  });
}

/** An environment for native Rust: the machine's own toolchain if that will do. */
export function nativeEnvironment(): Environment {
  const isComplete = hasRust() && ask("cargo", ["clippy", "--version"]) && ask("cargo", ["fmt", "--version"]);
  return withPath(CRATE_PROGRAMS, isComplete ? process.env : compilerEnvironment());
}

function installCrate(crate: string, flags: string[], env: Environment): void {
  console.log(`Installing ${crate} into ${TOOLCHAIN}`);
  // Unoptimized, a tool builds in a fraction of the time and still runs in seconds.
  const unoptimized = ["--debug", "--config", "profile.dev.debug=false"];
  run("cargo", ["install", crate, "--quiet", "--force", "--root", TOOLCHAIN, ...unoptimized, ...flags], {
    env,
  });
}

/** The generator of the bindings must be of the very version of the crate. */
export function installWasmBindgen(env: Environment): void {
  const version = firstMatch("Cargo.lock", /name = "wasm-bindgen"\r?\nversion = "(.+)"/);
  const programs = ["wasm-bindgen", "wasm-bindgen-test-runner"];
  if (programs.every((program) => ask(program, ["--version"], env).endsWith(` ${version}`))) return;
  // The default feature is TLS for remote browsers, which takes a third of the build.
  const flags = ["--no-default-features", ...programs.flatMap((program) => ["--bin", program])];
  installCrate(`wasm-bindgen-cli@${version}`, flags, env);
}

export function installCargoFuzz(env: Environment): void {
  if (!ask("cargo-fuzz", ["--version"], env)) installCrate("cargo-fuzz", ["--locked"], env);
}
