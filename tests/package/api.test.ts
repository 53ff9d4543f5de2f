import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/programs.ts";

test("the public types are as in the snapshot", async () => {
  const text = readFileSync(join(ROOT, "lib/index.d.ts"), "utf8");
  const source = ts.createSourceFile("index.d.ts", text, ts.ScriptTarget.Latest);
  await expect(ts.createPrinter({ removeComments: true }).printFile(source)).toMatchFileSnapshot("api.d.ts");
});
