import { appendFileSync, copyFileSync, readFileSync, utimesSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  asFile,
  card,
  count,
  enter,
  expectState,
  figure,
  fixture,
  openLog,
  pick,
  showView,
  test,
  totalRows,
} from "./page.ts";

const LOG = fixture("mysql84-boundaries.binlog");
const answers = answersOf("mysql84-boundaries");

test("a file that is no binlog is named for what it is, and the next one opens", async ({ page }) => {
  await page.goto("./");
  await pick(page, fixture("unreadable/mysqlbinlog-output.txt"));
  await expectState(page, "failed");
  await expect(page.getByRole("alert")).toContainText("mysqlbinlog");
  await pick(page, asFile("binlog.000001", Buffer.alloc(0)));
  await expect(page.getByRole("alert")).toContainText("empty");

  await pick(page, LOG);
  await expect(page.locator("html")).toHaveAttribute("data-rows", String(totalRows(answers)));
});

test("a flipped bit is reported with its position, and the rest is shown as partial", async ({ page }) => {
  const damaged = answers.transactions.find(({ rows }) => rows > 0);
  const bytes = readFileSync(LOG);
  bytes[damaged.offset + 25] ^= 1;
  await openLog(page, asFile("flipped.binlog", bytes));

  const problem = card(page, "Part of this log could not be read");
  await expect(problem).toContainText(/checksum/i);
  await expect(problem).toContainText(`position ${damaged.offset}`);
  await expect(card(page, "Totals")).toContainText("Partial");
  await expect(figure(card(page, "Totals"), "Transactions")).toHaveText(
    count(answers.transactions.length - 1),
  );
  await expect(figure(card(page, "Totals"), "Row changes")).toHaveText(
    count(totalRows(answers) - damaged.rows),
  );
  await expect(card(page, "Throughput")).toContainText("Skipped");
});

test("a log with no transactions says so", async ({ page }) => {
  await openLog(page, fixture("mysql84-no-transactions.binlog"));
  await expect(page.getByText("This log holds no transactions.")).toBeVisible();
  await expect(card(page, "Files")).toContainText("8.4");
});

test("a folder opens as one log, without its index file", async ({ page }) => {
  await page.goto("./");
  await page.getByLabel("Folder of binlogs").setInputFiles(fixture("sets/mysql84-xa"));
  await expectState(page, "done");
  const names = card(page, "Files").locator("td:first-child");
  await expect(names).toHaveText(["binlog.000001", "binlog.000002", "binlog.000003"]);
});

test("reading can be cancelled, and the page is ready for another file", async ({ page }) => {
  await page.goto("./");
  // Cancelling in the task that shows the button leaves the engine no time to finish first.
  await page.evaluate(() => {
    const cancel = () => document.querySelector(".reading button")?.click();
    new MutationObserver((_, observer) => (cancel(), observer.disconnect())).observe(
      document.documentElement,
      { attributeFilter: ["data-state"] },
    );
  });
  await pick(page, SAMPLE);
  await expectState(page, "idle");
  await pick(page, LOG);
  await expect(page.locator("html")).toHaveAttribute("data-rows", String(totalRows(answers)));
});

test("a log that its server has added to since it was picked is named for that", async ({ page }, info) => {
  const path = info.outputPath("binlog.000001");
  copyFileSync(LOG, path);
  await openLog(page, path);
  appendFileSync(path, "more");
  utimesSync(path, new Date(), new Date(Date.now() + 60_000));
  await showView(page, "Find a row");
  await enter(page.getByLabel("Value", { exact: true }), "1");
  await expect(page.getByRole("alert")).toContainText(/copy/i);
});
