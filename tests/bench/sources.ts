import { ok, strictEqual } from "node:assert";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../../scripts/programs.ts";
import { BROWSERS, openIn } from "../browser/drivers.ts";
import { serveSite } from "../browser/site.ts";
import { commandPath, encryptionOptions, withMySql } from "../servers/harness/index.ts";
import type { Stage } from "./browser.ts";
import { BENCH_DIR, benchFile, oltp } from "./files.ts";
import { benchProgram, timeProgram } from "./native.ts";
import { alternate, atMost, figure, median, MIB, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

const ENCRYPTING = ["mysql80", "mariadb", "mariadb-ctr"] as const;

/** oltp on a server that encrypts, its key file, and the plain copy that the server sends. */
async function encryptedOltp(name: (typeof ENCRYPTING)[number]): Promise<[string, string, string]> {
  const path = (ending: string) => join(BENCH_DIR, `oltp-${name}.${ending}`);
  const kind = name === "mysql80" ? name : "mariadb";
  const mode = name === "mariadb-ctr" ? ["--file-key-management-encryption-algorithm=AES_CTR"] : [];
  if (!existsSync(path("plain"))) {
    await withMySql(kind, [...encryptionOptions(kind, path("keyring")), ...mode], async (server) => {
      await server.sql("CREATE DATABASE shop");
      await server.record(path("encrypted"), await oltp(server));
      run("mv", [await server.rawCopy((await server.logs()).at(-2) ?? ""), path("plain")]);
    });
  }
  return [path("encrypted"), path("keyring"), path("plain")];
}

export const encrypted: Section = async ({ browser, runs }) => {
  const row = table("Opening oltp", "Encrypted", "Plain", "Result");
  for (const name of ENCRYPTING) {
    const [log, keys, plain] = await encryptedOltp(name);
    // Apart, as a tab that is closing would slow whichever run of the command came after it.
    const command = await alternate(3 * runs, {
      encrypted: () => timeProgram(commandPath(), "summary", log, "--keyring", keys),
      plain: () => timeProgram(commandPath(), "summary", plain),
    });
    const page = await alternate(runs, {
      encrypted: async () => (await browser.openInPage([log, keys])).seconds,
      plain: async () => (await browser.openInPage([plain])).seconds,
    });
    for (const [face, time, target] of [
      ["the command", command, 1.5],
      ["the page", page, 3],
    ] as const) {
      const result = atMost(time.encrypted / time.plain, target);
      row(`${name}, ${face}`, seconds(time.encrypted), seconds(time.plain), ...result);
    }
  }
};

async function lastTransaction({ open, secondsOf }: Stage) {
  const { log, opening } = await open();
  const transaction = (await log.summary()).transactions - 1;
  return { opening, rows: await secondsOf(() => log.rowPage({ transaction })) };
}

export const seeking: Section = async ({ browser, runs }) => {
  const bulk = await benchFile("bulk");
  if (!existsSync(`${bulk}.gz`)) run("gzip", ["--keep", bulk]);
  const all = [];
  for (let left = runs; left > 0; left--)
    all.push(await browser.withPackage([`${bulk}.gz`], lastTransaction));
  const [opening, rows] = [median(all.map((it) => it.opening)), median(all.map((it) => it.rows))];
  const row = table("bulk in gzip", "Its last transaction's rows", "Opening", "Result");
  row("In wasm", seconds(rows), seconds(opening), ...atMost((100 * rows) / opening, 5, "% of opening"));
};

/** Of a process and its descendants, without the file cache. Linux only. */
function privateBytes(pid: number): number {
  try {
    const own = /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + privateBytes(Number(child)), 1024 * Number(own));
  } catch {
    // It has ended.
    return 0;
  }
}

/** How much each browser grows while it opens bulk, and a log six times as long. */
export const browsers: Section = async () => {
  const bulk = await benchFile("bulk");
  const long = join(BENCH_DIR, "bulk-six-times", "binlog.000001");
  mkdirSync(dirname(long), { recursive: true });
  if (!existsSync(long)) run(benchProgram("repeat"), [bulk, dirname(long), "1", "6"]);
  const row = table(
    "Growth while opening",
    ...[bulk, long].map((path) => `${figure(statSync(path).size / MIB)} MiB`),
    "Further growth, of the further bytes",
  );
  const site = await serveSite();
  for (const [name, launch] of Object.entries(BROWSERS)) {
    const [cells, rows, growths] = [[] as string[], [] as number[], [] as number[]];
    for (const path of [bulk, long]) {
      const driver = await launch();
      await driver.goto(site.url);
      await sleep(3000);
      const [before, start] = [privateBytes(driver.pid), performance.now()];
      ok(before > 0);
      let peak = before;
      const sampling = setInterval(() => (peak = Math.max(peak, privateBytes(driver.pid))), 50);
      rows.push(await openIn(driver, path).finally(() => (clearInterval(sampling), driver.close())));
      growths.push(peak - before);
      cells.push(`${figure((peak - before) / MIB)} MiB in ${seconds((performance.now() - start) / 1000)}`);
    }
    strictEqual(rows[1], 6 * (rows[0] ?? 0));
    const [short = 0, longer = 0] = growths;
    row(
      name,
      ...cells,
      ...atMost((100 * (longer - short)) / (statSync(long).size - statSync(bulk).size), 5, "%"),
    );
  }
  site.stop();
};
