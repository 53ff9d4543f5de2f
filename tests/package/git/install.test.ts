import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { output, ROOT } from "../../../scripts/programs.ts";
import { nativeEnvironment } from "../../../scripts/toolchain.ts";
import { SAMPLE } from "../../browser/page.ts";
import { capture } from "../../servers/harness/index.ts";
import { checkPlainPage, checkSizeGate, Consumer, sample } from "../consumer.ts";

const repository = pathToFileURL(ROOT).href.replace(/\/$/, "");
const commit = output("git", ["rev-parse", "HEAD"]).trim();
const consumer = new Consumer();

afterAll(() => consumer.remove());

test("the package installs from a git URL, and runs in Node and in a browser", async () => {
  await consumer.install(`git+${repository}#${commit}`);
  await checkSizeGate(consumer);
  await checkPlainPage(consumer);
});

test("the command installs from a git URL", async () => {
  const args = ["install", "--git", repository, "--rev", commit, "--root", consumer.folder, "binlogscope"];
  await capture("cargo", args, { cwd: consumer.folder, env: nativeEnvironment() });
  const lines = await capture(join(consumer.folder, "bin/binlogscope"), ["transactions", "--json", SAMPLE]);
  expect(
    lines
      .toString()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject(sample.transactions);
});
