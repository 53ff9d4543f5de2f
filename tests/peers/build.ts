/** Builds the small programs around other projects' readers. Only the comparisons need Go and Java. */

import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { debianProgram, findProgram, ROOT, run } from "../../scripts/programs.ts";
import { condaProgram } from "../servers/harness/install.ts";

const BUILT = join(ROOT, "target/peer-programs");

/** The path of the program in `go/`. Any Go from 1.21 on fetches the version that Vitess needs. */
export function goProgram(): string {
  const go = findProgram("go") ?? condaProgram("go", "go");
  run(go, ["build", "-o", join(BUILT, "peers"), "."], { cwd: join(ROOT, "tests/peers/go") });
  return join(BUILT, "peers");
}

/** The command line that runs a class of `java/`, without the class's name. */
export function javaCommand(): [string, ...string[]] {
  const [cwd, listed] = [join(ROOT, "tests/peers/java"), join(BUILT, "classpath")];
  const javac = debianProgram("default-jdk-headless", "javac");
  mkdirSync(BUILT, { recursive: true });
  run(
    debianProgram("maven", "mvn"),
    ["--quiet", "--batch-mode", "dependency:build-classpath", `-Dmdep.outputFile=${listed}`],
    { cwd },
  );
  const classpath = BUILT + delimiter + readFileSync(listed, "utf8");
  const sources = readdirSync(join(cwd, "src")).map((name) => join(cwd, "src", name));
  run(javac, ["-proc:none", "-cp", classpath, "-d", BUILT, ...sources]);
  return [debianProgram("default-jdk-headless", "java"), "-cp", classpath];
}
