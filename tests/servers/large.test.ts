import { chromium, expect as expectPage } from "@playwright/test";
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { chromiumOptions } from "../../scripts/browsers.ts";
import { ROOT, run } from "../../scripts/programs.ts";
import { figure, goTo, panel, pick } from "../browser/page.ts";
import { binlogscopeJson, binlogscopeLines, MySql } from "./harness/index.ts";

const FOUR_GIB = 2 ** 32;
const BIG_ROWS = 4200;

let server;
let path;
let expected;

/**
 * A server starts a new log after the commit that fills one. Only transactions that are written while that
 * commit is still under way land behind it in the same file, so commits are slowed and other clients keep on.
 */
async function writePastFourGib() {
  const big = await server.session("shop");
  await big.query(`SET cte_max_recursion_depth = ${BIG_ROWS}`);
  let isWriting = true;
  const others = [1, 2, 3, 4].map(async () => {
    const session = await server.session("shop");
    while (isWriting) await session.query("INSERT INTO tick VALUES ()");
  });
  await big.query(`INSERT INTO scan
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${BIG_ROWS})
    SELECT i, REPEAT('x', 1 << 20) FROM n`);
  isWriting = false;
  await Promise.all(others);
}

/** The server's own list of the groups. Its `Pos` is counted in 64 bits, unlike the positions in the headers. */
async function groupsByServer(name) {
  const events = await server.rows(`SHOW BINLOG EVENTS IN '${name}'`);
  const bounds = events.filter(([, , type]) => type === "Gtid" || type === "Rotate");
  return bounds.slice(0, -1).map(([, position, , , , info], index) => ({
    offset: Number(position),
    bytes: Number(bounds[index + 1][1]) - Number(position),
    gtid: /'(.+)'/.exec(info)[1],
  }));
}

beforeAll(async () => {
  server = await MySql.start("mysql84", ["--sync-binlog=1", "--binlog-group-commit-sync-delay=1000000"]);
  await server.sql(`CREATE DATABASE shop; USE shop;
    CREATE TABLE scan (id INT PRIMARY KEY, image LONGBLOB) ENGINE = BLACKHOLE;
    CREATE TABLE tick (id INT PRIMARY KEY AUTO_INCREMENT);
    FLUSH BINARY LOGS`);
  path = await server.currentLog();
  await writePastFourGib();
  expected = await groupsByServer(path.split("/").at(-1));
  await server.kill();

  expect(statSync(path).size).toBeGreaterThan(FOUR_GIB);
  expect(expected.at(-1).offset).toBeGreaterThan(FOUR_GIB);
});

afterAll(() => server?.stop());

test("the command gives the server's offsets past 4 GiB", async () => {
  const transactions = await binlogscopeLines("transactions", path);
  expect(transactions).toMatchObject(expected);
  expect(transactions.find(({ bytes }) => bytes > FOUR_GIB).rows).toBe(BIG_ROWS);

  const last = expected.at(-1);
  expect(await binlogscopeLines("transactions", path, "--start-position", last.offset)).toMatchObject([last]);
  expect((await binlogscopeJson("summary", path)).problems).toEqual([]);
});

test("the page finds a transaction past 4 GiB by its GTID and by its position", async () => {
  run("npm", ["run", "--silent", "build"]);
  const browser = await chromium.launch(chromiumOptions());
  try {
    const page = await browser.newPage();
    await page.goto(`${pathToFileURL(join(ROOT, "dist/binlogscope.html"))}#v=1&view=transactions`);
    await pick(page, path);
    const html = page.locator("html");
    await expectPage(html).toHaveAttribute("data-state", "done", { timeout: 600_000 });
    await expectPage(html).toHaveAttribute("data-rows", String(BIG_ROWS + expected.length - 1));

    const last = expected.at(-1);
    await goTo(page, last.gtid);
    await expectPage(panel(page)).toContainText(String(last.offset));

    const big = expected.find(({ bytes }) => bytes > FOUR_GIB);
    await goTo(page, String(FOUR_GIB));
    await expectPage(figure(panel(page), "GTID")).toHaveText(big.gtid);
    await goTo(page, String(last.offset + 1));
    await expectPage(figure(panel(page), "GTID")).toHaveText(last.gtid);
  } finally {
    await browser.close();
  }
});
