/** Figures agree with each other and with the files, and an answer says what it leaves out. */

import { readFileSync, readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  card,
  enter,
  figure,
  fixture,
  openLog,
  panel,
  saved,
  settle,
  showView,
  test,
} from "./page.ts";

const numberIn = (text) => Number(text.replace(/\D/g, ""));

async function exportAs(page, format) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Format").selectOption(format);
  await settle(page);
  const text = readFileSync(await saved(dialog.getByRole("button", { name: "Download" })), "utf8");
  return { said: numberIn(/[\d,]+(?= row change)/.exec(await dialog.textContent())[0]), text };
}

for (const filter of ["table=shop.orders", "operation=update&table=shop.stock&table=shop.orders"]) {
  test(`one count of row changes, in the totals, the dialog and the files: ${filter}`, async ({ page }) => {
    await openLog(page, SAMPLE, `#v=1&${filter}`);
    const total = numberIn(await figure(card(page, "Totals"), "Row changes").textContent());
    const byTable = await card(page, "Busiest tables").locator("td:nth-child(2)").allTextContents();
    expect(byTable.reduce((sum, text) => sum + numberIn(text), 0)).toBe(total);
    await page.getByRole("button", { name: "Export" }).click();
    const json = await exportAs(page, "rowsJson");
    expect([json.said, json.text.split("\n").length - 1]).toEqual([total, total]);
    await page.getByLabel("Format").selectOption("undoSql");
    if (!filter.includes("operation"))
      await page.getByRole("button", { name: "Take only the row changes" }).click();
    const undo = await exportAs(page, "undoSql");
    expect(undo.text.match(/^(INSERT|UPDATE|DELETE) /gm)).toHaveLength(undo.said);
  });
}

test("a transaction's number is in its export, beside its id", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&transaction=42");
  await expect(panel(page)).toContainText("#43");
  await panel(page).getByRole("button", { name: "Undo or export" }).click();
  expect(JSON.parse((await exportAs(page, "transactionsJson")).text)).toMatchObject({ id: 42, number: 43 });
});

test("findings that a filter hides are counted, and nothing is green", async ({ page }) => {
  await openLog(page, SAMPLE);
  await settle(page);
  const all = await card(page, "Findings").locator(".notice").count();
  await page.goto(`./#v=1&stopPosition=${answersOf("sample").transactions[3].offset}`);
  await expect(card(page, "Findings")).toContainText(`None under this filter; ${all} in the log`);
  await expect(page.locator(".all-clear")).toBeHidden();
});

test("a report names a DROP's table, and says what it leaves out", async ({ page }) => {
  const gaps = Array.from({ length: 2000 }, (_, at) => 2 * at + 1).join(":");
  await openLog(
    page,
    fixture("findings/mysql84-drop.binlog"),
    `#v=1&excludeGtids=00000000-0000-0000-0000-000000000001:${gaps}`,
  );
  const report = async () => {
    await page.getByRole("button", { name: "Save a report" }).click();
    return readFileSync(await saved(page.getByRole("button", { name: "Save", exact: true })), "utf8");
  };
  const first = await report();
  expect(first).toMatch(/In \w+\.\w+/);
  expect(first).toContain("shortened from");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(
      readdirSync(fixture("findings"))
        .filter((name) => name.endsWith(".binlog"))
        .map((name) => fixture(`findings/${name}`)),
    );
  await expect(card(page, "Files")).toContainText(/1–10 of \d+ files/);
  expect(await report()).toMatch(/1–10 of \d+ files; the rest are left out of this report/);
});

test.describe("in Kolkata", () => {
  test.use({ timezoneId: "Asia/Kolkata" });
  test("local time is local everywhere, also where it is typed", async ({ page }) => {
    await openLog(page, fixture("findings/mysql84-drop.binlog"), "#v=1&zone=local");
    await settle(page);
    await expect(card(page, "Findings")).toContainText(/ran at \S+ \S+ UTC\+05:30/);
    await expect(card(page, "Throughput")).toContainText(/It was busiest at \S+ \S+ UTC\+05:30/);
    await expect(page.getByRole("main")).not.toContainText(/UTC(?!\+)/);
    await page.getByRole("button", { name: "Filter", exact: true }).click();
    await enter(page.getByLabel("From (local)"), "2024-02-29 05:30");
    await expect(page).toHaveURL(new RegExp(`startTime=${Date.UTC(2024, 1, 29) * 1000}`));
  });
});

test("inflated bytes are labelled", async ({ page }) => {
  await openLog(page, fixture("mysql84-values-zstd.binlog"));
  await expect(card(page, "Busiest tables")).toContainText("Inflated bytes");
  await showView(page, "Workload");
  await expect(page.getByRole("main")).toContainText("are inflated bytes");
});

test("the filter offers the databases of a log in statement format", async ({ page }) => {
  await openLog(page, fixture("mysql57-statement.binlog"));
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("group", { name: "Databases" }).getByRole("checkbox").first().check();
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(card(page, "Filter")).toContainText(/Database.*[1-9]\d* of/);
});

test("a refusal has its remedy, and no button that cannot help", async ({ page }) => {
  await openLog(
    page,
    fixture("mysql80-values-minimal-image.binlog"),
    "#v=1&operation=delete&operation=update",
  );
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByLabel("Format").selectOption("undoSql");
  const refusal = page.getByRole("dialog").getByRole("alert");
  await expect(refusal).toContainText("Take the old values from a backup");
  await expect(refusal.getByRole("button", { name: /Try again|schema/ })).toHaveCount(0);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await enter(page.getByLabel("From (UTC)"), "yesterday");
  await expect(page.getByRole("alert")).toContainText("Write it like");
});

test("an undo warns of its own rows, and says when there is nothing to undo", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=rows");
  await page.getByLabel("Find by").selectOption("condition");
  await enter(page.getByLabel("Condition", { exact: true }), "after.price = 0");
  await page.getByRole("button", { name: "Undo or export these" }).click();
  await expect(page.getByRole("dialog")).toContainText(/The script has \d+ row changes/);
  await expect(page.getByRole("dialog")).not.toContainText("XA");
  await page.keyboard.press("Escape");

  await page.goto("about:blank");
  await openLog(
    page,
    [1, 2, 3].map((number) => fixture(`sets/mysql84-xa/binlog.00000${number}`)),
    "#v=1&view=recovery",
  );
  await page
    .getByRole("row", { name: /rolled back/i })
    .first()
    .getByRole("link")
    .first()
    .click();
  await panel(page).getByRole("button", { name: "Undo or export" }).click();
  await expect(page.getByRole("dialog")).toContainText("There is nothing to undo");
  await expect(page.getByRole("button", { name: "Download" })).toBeHidden();
});

test("a search in a table that the filter leaves out shows the conflict", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=rows&table=shop.orders");
  await page.getByLabel("In table").selectOption("shop.products");
  await enter(page.getByLabel("Value", { exact: true }), "7");
  await expect(page.getByRole("main")).toContainText("in place of the filter's tables");
});

test("among many tables, the picker offers those that a search finds", async ({ page }) => {
  await openLog(page, fixture("mysql84-many-tables.binlog"), "#v=1&view=rows");
  const options = page.getByLabel("In table").locator("option");
  await expect(options).toHaveCount(101);
  await page.getByLabel("Find among 150 names").fill("t149");
  await expect(options).toHaveText(["Every table", "shop.t149"]);
});
