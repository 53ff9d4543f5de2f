/** The page keeps its place, and an address means one thing. */

import { expect } from "@playwright/test";
import {
  SAMPLE,
  VIEWS,
  answersOf,
  card,
  expectState,
  fixture,
  goTo,
  openLog,
  panel,
  pick,
  saved,
  settle,
  showView,
  test,
} from "./page.ts";

const { transactions } = answersOf("sample");

test("a link names its log, waits for it, and notices another", async ({ page, context }) => {
  await openLog(page, SAMPLE, "#v=1&table=shop.orders&transaction=42");
  await expect(page).toHaveURL(/logId=/);
  const theirs = await context.newPage();
  await theirs.goto(page.url());
  await expect(theirs.getByRole("status")).toContainText("This link is for sample.binlog");
  await pick(theirs, fixture("mysql84-concurrent.binlog"));
  await expect(theirs.getByRole("alert")).toContainText("This link is for another log: sample.binlog");
  await expect(panel(theirs)).toBeHidden();
  await pick(theirs, SAMPLE);
  await expect(panel(theirs)).toContainText(transactions[42].gtid);
  await expect(card(theirs, "Filter")).toContainText("shop.orders");
});

test("an address is understood as typed, or named as wrong", async ({ page }) => {
  await openLog(page, SAMPLE, "#startPosition=19,856&operation=DELETE");
  await expect(card(page, "Filter")).toContainText(/from 19856.*Deletes/);
  for (const part of ["startTime=soon", "tables=orders", "operation=drop", "maxSize=1MB"]) {
    await page.goto(`./#v=1&${part}`);
    await expect(page.getByRole("alert")).toContainText(`not understood: ${part}`);
    await expect(card(page, "Totals")).toBeHidden();
  }
  await page.getByRole("link", { name: "go on without that part" }).click();
  await expect(card(page, "Totals")).toBeVisible();
});

test("Go to moves the list, also to a line pasted from mysqlbinlog", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=transactions");
  for (const [id, target] of [
    [2000, `SET @@SESSION.GTID_NEXT= '${transactions[2000].gtid}'/*!*/;`],
    [900, String(transactions[900].offset)],
  ]) {
    await goTo(page, target);
    const row = page.getByRole("row", { selected: true });
    await expect(row).toContainText(String(transactions[id].offset));
    await expect(row).toBeInViewport({ ratio: 0.9 });
  }
});

test("a chart stays where it is under a drag", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 1400 });
  await openLog(page, SAMPLE);
  await settle(page);
  const chart = card(page, "Throughput").getByRole("application");
  const before = await chart.boundingBox();
  await page.mouse.move(before.x + 100, before.y + 50);
  await page.mouse.down();
  await page.mouse.move(before.x + 300, before.y + 50);
  await page.mouse.up();
  await expect(page).toHaveURL(/startTime=/);
  await settle(page);
  expect(await chart.boundingBox()).toEqual(before);
});

test("Back returns to the same eviction", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=reorder&reorder.memory=8388608");
  const next = page.getByRole("button", { name: "Next eviction" });
  await next.click();
  await next.click();
  await page.getByRole("link", { name: "What happened?" }).click();
  await page.goBack();
  await expect(page.getByRole("slider").last()).toHaveValue("3");
});

test("Escape asks before it drops a file that is being saved", async ({ page }) => {
  await openLog(page, SAMPLE);
  await page.evaluate(() => (Response.prototype.blob = () => new Promise(() => {})));
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("button", { name: "Download" }).click();
  await expect(page.getByText("Saving…")).toBeVisible();
  for (const answer of ["dismiss", "dismiss", "accept"]) {
    await expect(page.getByRole("dialog")).toBeVisible();
    page.once("dialog", (question) => question[answer]());
    await page.keyboard.press("Escape");
  }
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("the page goes on when the browser refuses to change the address", async ({ page }) => {
  await openLog(page, SAMPLE);
  await page.evaluate(() => {
    history.replaceState = () => {
      delete history.replaceState;
      throw new DOMException("Too often", "SecurityError");
    };
  });
  await page.getByRole("button", { name: "Local" }).click();
  await expect(page).toHaveURL(/zone=local/);
});

test("an address that was just gone to is not overwritten by a change to the one before", async ({
  page,
}) => {
  await openLog(page, SAMPLE);
  await page.getByRole("button", { name: "Local" }).evaluate((button) => {
    location.hash = "#v=1&view=transactions&minSize=1";
    button.click();
  });
  await expect(page).toHaveURL(/view=transactions.*minSize=1|minSize=1.*view=transactions/);
  await expect(page.getByRole("main", { name: "Transactions" })).toBeVisible();
});

test("a first visitor gets from the top finding to a repair script", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Try a sample" }).click();
  await expectState(page, "done");
  await settle(page);
  await card(page, "Findings")
    .locator(".notice")
    .first()
    .getByRole("link", { name: "Take this back" })
    .first()
    .click();
  expect(await saved(page.getByRole("button", { name: "Download the repair" }))).toMatch(/repair\.sql$/);
});

test("at 390 px every view and dialog fits the window", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openLog(page, SAMPLE);
  await expect(page.getByRole("heading", { name: "sample.binlog" })).toBeInViewport({ ratio: 1 });
  const overflow = (name) =>
    page.locator(name).evaluate((element) => element.scrollWidth - element.clientWidth);
  for (const name of VIEWS) {
    await showView(page, name);
    expect([name, await overflow("html"), await overflow("main")]).toEqual([name, 0, 0]);
  }
  for (const name of ["Filter", "Export", "Save a report"]) {
    await page.getByRole("button", { name, exact: true }).click();
    await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
    expect([name, await overflow("dialog")]).toEqual([name, 0]);
    await page.keyboard.press("Escape");
  }
});

test("a link is not taken for a slice of its log that starts alike", async ({ page }) => {
  const [uuid] = transactions[0].gtid.split(":");
  await openLog(page, SAMPLE, `#v=1&excludeGtids=${uuid}:20-2000`);
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByLabel("Format").selectOption("binlog");
  const slice = await saved(page.getByRole("button", { name: "Download" }));
  const link = `${new URL(page.url()).hash}&transaction=42`;
  await page.goto("about:blank");
  await openLog(page, slice, link);
  await expect(page.getByRole("alert")).toContainText("This link is for another log");
});
