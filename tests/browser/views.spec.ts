import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  card,
  count,
  drop,
  enter,
  expectState,
  figure,
  fixture,
  goTo,
  openLog,
  panel,
  saved,
  showView,
  test,
  totalRows,
} from "./page.ts";

const sample = answersOf("sample");
const matching = (page) => card(page, "Filter").getByRole("status");

test("a dropped compressed log shows the server's figures in every view", async ({ page }) => {
  const answers = answersOf("mysql84-values-zstd");
  const { transactions, tables } = answers;
  const largest = transactions.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  await page.goto("./");
  await expectState(page, "idle");
  await drop(page, fixture("mysql84-values-zstd.binlog"));
  await expectState(page, "done");
  await expect(page.locator("html")).toHaveAttribute("data-rows", String(totalRows(answers)));

  await test.step("overview", async () => {
    const totals = card(page, "Totals");
    await expect(figure(totals, "Transactions")).toHaveText(count(transactions.length));
    await expect(figure(totals, "Row changes")).toHaveText(count(totalRows(answers)));
    const bytes = transactions.reduce((sum, transaction) => sum + transaction.bytes, 0);
    await expect(figure(totals, "Size").getByTitle(`${count(bytes)} bytes`)).toBeVisible();
    await expect(figure(totals, "Compression")).toHaveText(/^[\d.]+×$/);
    const gtidSet = `${transactions[0].gtid}-${transactions.at(-1).gtid.split(":")[1]}`;
    await expect(figure(card(page, "Files"), "GTID set")).toHaveText(gtidSet);
    await card(page, "Largest transactions").getByRole("table").getByRole("link").first().click();
    await expect(figure(panel(page), "GTID")).toHaveText(largest.gtid);
  });

  await test.step("transactions", async () => {
    await page.setViewportSize({ width: 1600, height: 1400 });
    await showView(page, "Transactions");
    const cells = (name) => page.getByRole("rowgroup").locator(`.in-${name}`);
    await expect(cells("position")).toHaveText(transactions.map(({ offset }) => String(offset)));
    await expect(cells("rows")).toHaveText(transactions.map(({ rows }) => count(rows)));
    await page.getByRole("button", { name: "Size", exact: true }).click();
    await expect(cells("position").first()).toHaveText(String(largest.offset));
  });

  await test.step("tables", async () => {
    await showView(page, "Tables");
    for (const [name, { inserted, updated, deleted }] of Object.entries(tables)) {
      const cells = page.getByRole("row", { name }).getByRole("cell");
      await expect(cells).toHaveText([name, count(inserted), count(updated), count(deleted), /./, /./, /%/]);
    }
  });

  await test.step("reorder buffer", async () => {
    await showView(page, "Reorder buffer");
    const withRows = transactions.filter(({ rows }) => rows > 0);
    await expect(figure(page.getByRole("main"), "Decoded transactions")).toHaveText(count(withRows.length));
  });
});

test("the list reaches its last row by keyboard, and any GTID or byte by a jump", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=transactions");
  await expect(page.getByRole("grid")).toHaveAttribute(
    "aria-rowcount",
    String(sample.transactions.length + 1),
  );
  await page.getByRole("grid").press("End");
  await expect(
    page.getByRole("gridcell", { name: String(sample.transactions.at(-1).offset) }),
  ).toBeInViewport();
  await page.keyboard.press("Enter");
  await expect(figure(panel(page), "GTID")).toHaveText(sample.transactions.at(-1).gtid);
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();

  const [one, other] = [sample.transactions[1500], sample.transactions[700]];
  await goTo(page, ` ${one.gtid.toUpperCase()} `);
  await expect(page.getByRole("row", { selected: true })).toContainText(String(one.offset));
  await goTo(page, String(other.offset + other.bytes - 1));
  await expect(figure(panel(page), "GTID")).toHaveText(other.gtid);
  await expect(page.getByRole("row", { selected: true })).toBeInViewport();
  await goTo(page, "999999999");
  await expect(page.getByRole("alert")).toBeVisible();
});

test("an event shows its own bytes, and a GTID can be copied", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { offset, gtid } = sample.transactions[1];
  await openLog(page, SAMPLE, "#v=1&transaction=1");
  await panel(page).getByRole("button", { name: "Copy GTID" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(gtid);

  await expect(panel(page)).toContainText("CREATE TABLE customers");
  await panel(page)
    .getByRole("button", { name: String(offset) })
    .click();
  const header = readFileSync(SAMPLE).toString("hex", offset, offset + 16);
  await expect(panel(page).locator(".hex")).toContainText(header.match(/../g).join(" "));
});

test("one filter holds in every view, lives in the address, and Back undoes it", async ({ page }) => {
  const large = sample.transactions.filter(({ bytes }) => bytes >= 1024);
  const filtered = `${count(large.length)} of ${count(sample.transactions.length)} transactions`;
  await openLog(page, SAMPLE);
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await enter(page.getByLabel("At least"), "a lot");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("a lot");
  await enter(page.getByLabel("At least"), "1 KiB");
  await expect(matching(page)).toHaveText(filtered);
  await expect(figure(card(page, "Totals"), "Row changes")).toHaveText(
    count(totalRows({ transactions: large })),
  );
  await showView(page, "Transactions");
  await expect(page.getByRole("grid")).toHaveAttribute("aria-rowcount", String(large.length + 1));

  const fragment = new URL(page.url()).hash;
  await page.goBack();
  await page.goBack();
  await expect(figure(card(page, "Totals"), "Transactions")).toHaveText(count(sample.transactions.length));

  await page.goto("about:blank");
  await openLog(page, SAMPLE, fragment);
  await expect(page.getByRole("main", { name: "Transactions" })).toBeVisible();
  await expect(matching(page)).toHaveText(filtered);
});

test("chart marks lead to their transactions", async ({ page }) => {
  await openLog(page, SAMPLE);
  const bar = page.getByRole("group", { name: "Transactions by size" }).getByRole("button").last();
  const inBar = Number(/: (\d+) transaction/.exec(await bar.getAttribute("aria-label"))[1]);
  await bar.click();
  await expect(page.getByRole("grid")).toHaveAttribute("aria-rowcount", String(inBar + 1));
  await page.goBack();

  await page.getByRole("application", { name: "Transaction size over time" }).press("End");
  await page.keyboard.press("Enter");
  await expect(figure(panel(page), "GTID")).toBeVisible();
  await page.goBack();

  const timeline = page.getByRole("application", { name: "per second over time" });
  await timeline.dragTo(timeline, { sourcePosition: { x: 300, y: 80 }, targetPosition: { x: 500, y: 80 } });
  await expect(matching(page)).toHaveText(/^[\d,]+ of /);
  await expect(figure(card(page, "Totals"), "Time span")).toHaveText(/^\d\d(\.\d)? s$/);
});

test("a report stands alone, and holds statement text only when asked", async ({ page }) => {
  await openLog(page, SAMPLE);
  const save = async (statements) => {
    await page.getByRole("button", { name: "Save a report" }).click();
    await page.getByLabel("Include the text").setChecked(statements);
    return saved(page.getByRole("button", { name: "Save", exact: true }));
  };
  expect(readFileSync(await save(true), "utf8")).toContain("ADD COLUMN coupon");
  const path = await save(false);
  expect(readFileSync(path, "utf8").match(/ADD COLUMN|DROP TABLE|@example\.com|<script|href=/g)).toBeNull();

  await page.goto(pathToFileURL(path).href);
  await expect(figure(card(page, "Totals"), "Row changes")).toHaveText(count(totalRows(sample)));
  await expect(card(page, "Findings")).toBeVisible();
  await expect(card(page, "Busiest tables")).toContainText("shop.email_outbox");
  const chart = page.getByRole("img", { name: "per second over time" });
  expect(await chart.evaluate((image) => image.naturalWidth)).toBeGreaterThan(500);
});
