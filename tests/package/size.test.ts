import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { output, ROOT } from "../../scripts/programs.ts";
import { answersOf, SAMPLE } from "../browser/page.ts";

const gzipped = (paths) => paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);

test("the page's first load is at most 1.3 MB gzipped, with the engine, and without the sample and the Parquet writer", () => {
  const files = readdirSync(join(ROOT, "dist"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.binlog$|^binlogscope\.html$|^parquet_bg/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files.filter((file) => file.endsWith(".wasm"))).toHaveLength(1);
  expect(gzipped(files)).toBeLessThanOrEqual(1_300_000);
});

test("a Node user who only decodes loads at most 500 KB gzipped", () => {
  const files = ["package.json", "lib/index.js", "lib/decoder_bg.wasm"];

  // A copy with no other files shows that these are all that is loaded.
  const folder = mkdtempSync(join(tmpdir(), "binlogscope-decoder-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of files) cpSync(join(ROOT, file), join(folder, file));
  const script = `import { decode } from "binlogscope";
    let count = 0;
    for await (const item of decode(process.stdin)) if (item.type === "transaction") count += 1;
    console.log(count);`;
  const options = { cwd: folder, input: readFileSync(SAMPLE) };
  const count = output(process.execPath, ["--input-type=module", "--eval", script], options);
  expect(Number(count)).toBe(answersOf("sample").transactions.length);

  expect(gzipped(files.map((file) => join(ROOT, file)))).toBeLessThanOrEqual(500_000);
});
