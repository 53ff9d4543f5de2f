import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, run } from "./programs.ts";
import { chooseSteps, runScript } from "./script.ts";
import { installCargoFuzz, nativeEnvironment } from "./toolchain.ts";

/** Each target's own flags for libFuzzer. */
const TARGETS = {
  stream: ["-max_len=16384"],
  analysis: ["-max_len=16384"],
  containers: ["-max_len=16384"],
  values: ["-max_len=512"],
  json: ["-max_len=2048"],
  gtid_set: ["-max_len=512"],
  schema: ["-max_len=8192", "-dict=fuzz/sql.dict"],
  condition: ["-max_len=512"],
};

// One allocation may be as large as the largest zstd window, 128 MiB, and a little more.
const LIMITS = ["-rss_limit_mb=1024", "-malloc_limit_mb=256", "-timeout=10"];

function seed(env: NodeJS.ProcessEnv): void {
  const fixtures = join(ROOT, "tests/fixtures");
  const files = readdirSync(fixtures, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(binlog|keyring|sql|\d+)$/.test(name))
    .map((name) => join(fixtures, name));
  run("cargo", ["run", "--quiet", "--manifest-path", "fuzz/Cargo.toml", "--example", "seed", ...files], {
    env,
  });
  const [corpus, logs] = [join(ROOT, "fuzz/corpus/containers"), join(fixtures, "sets/mysql84-xa")];
  for (const flags of [["--format=pax"], ["--gzip"], []])
    run("tar", [...flags, "-cf", join(corpus, `seed${flags.join()}.tar`), "-C", logs, "."]);
  run("python3", ["-m", "zipfile", "-c", join(corpus, "seed.zip"), logs]);
}

await runScript(() => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: "string", default: "600" } },
    allowPositionals: true,
  });
  const env = nativeEnvironment();
  installCargoFuzz(env);
  seed(env);
  for (const [target, flags] of chooseSteps(TARGETS, positionals)) {
    // The crates forbid unsafe code, so a sanitizer would only slow them, and need a nightly compiler.
    const build = ["--sanitizer", "none", "--debug-assertions", "--codegen-units", "16"];
    const time = [
      `-max_total_time=${values.seconds}`,
      "-print_final_stats=1",
      "-verbosity=0",
      "-reload=0",
      "-print_funcs=0",
    ];
    run("cargo", ["fuzz", "run", ...build, target, "--", ...flags, ...LIMITS, ...time], { env });
  }
});
