import { chromium, expect } from "@playwright/test";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { chromiumOptions } from "../../scripts/browsers.ts";
import { ROOT } from "../../scripts/programs.ts";
import { serve } from "../../scripts/serve.ts";
import { answersOf, SAMPLE } from "../browser/page.ts";
import { capture, execute } from "../servers/harness/index.ts";

export const sample = answersOf("sample");

/** A project outside the checkout, with the examples in it, that depends on the package. */
export class Consumer {
  readonly folder = mkdtempSync(join(tmpdir(), "binlogscope-consumer-"));

  /** `spec` is what a user would type after `npm install`. */
  async install(spec: string, env = process.env): Promise<void> {
    writeFileSync(join(this.folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
    for (const file of ["plain-page/index.html", "size-gate/size-gate.js"]) {
      cpSync(join(ROOT, "examples", file), join(this.folder, basename(file)));
    }
    await capture("npm", ["install", spec], { cwd: this.folder, env });
  }

  node(...args: string[]) {
    return execute(process.execPath, args, { cwd: this.folder });
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Gives the sample to an example page in Chromium, and returns the lines that the page then shows. */
export async function linesShownAt(url: string): Promise<string[]> {
  const browser = await chromium.launch(chromiumOptions());
  try {
    const page = await browser.newPage();
    await page.goto(url);
    await page.getByLabel("Binlogs").setInputFiles(SAMPLE);
    await expect(page.locator("pre")).not.toBeEmpty({ timeout: 30_000 });
    return (await page.locator("pre").innerText()).split("\n");
  } finally {
    await browser.close();
  }
}

export async function linesShownBy(folder: string): Promise<string[]> {
  const site = await serve(folder);
  return linesShownAt(site.url).finally(site.close);
}

/** The example page with no bundler shows the server's row counts. */
export async function checkPlainPage(consumer: Consumer): Promise<void> {
  const expected = Object.entries(sample.tables).map(
    ([table, { inserted, updated, deleted }]) => `${table} +${inserted} ~${updated} -${deleted}`,
  );
  expect((await linesShownBy(consumer.folder)).sort()).toEqual(expected.sort());
}

/** The example size gate stops the sample's one huge transaction, of 81 MB, and nothing under its limit. */
export async function checkSizeGate(consumer: Consumer): Promise<void> {
  const huge = sample.transactions.find(({ rows }) => rows === 50_000);
  const over = await consumer.node("size-gate.js", "64 MiB", SAMPLE);
  expect(over.stderr).toMatch(
    new RegExp(`^\\S*sample.binlog:${huge?.offset} has \\d+ bytes, which is over 64 MiB\n$`),
  );
  expect(over.status).toBe(1);
  expect(await consumer.node("size-gate.js", "128 MiB", SAMPLE)).toMatchObject({ status: 0, stderr: "" });
}
