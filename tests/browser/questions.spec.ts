import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { expect } from "@playwright/test";
import { answersOf, card, enter, figure, fixture, openLog, saved, showView, test } from "./page.ts";

const answers = answersOf("pitfalls/search");

async function ask(page, table, by, fields) {
  await page.getByLabel("In table").selectOption(table);
  await page.getByLabel("Find by").selectOption(by);
  for (const [label, text] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(text);
  await page.getByRole("button", { name: "Search" }).click();
  return card(page, "Matching row changes");
}

test.beforeEach(async ({ page }) => {
  await openLog(page, fixture("pitfalls/search.binlog"));
  await showView(page, "Find a row");
});

test("a key has a field for each column, and a table without one says so", async ({ page }) => {
  const found = await ask(page, "shop.pair", "key", { a: "5", b: "7" });
  await expect(found.getByRole("cell")).toHaveText(["5", "7", "1"]);
  await ask(page, "shop.visit", "key", { Value: "1" });
  await expect(found.getByRole("alert")).toContainText("has no primary key");
});

test("a history follows the key, shows its breaks, and gives the row at a time", async ({ page }) => {
  const found = await ask(page, "shop.account", "key", { Value: "2" });
  await expect(found).toContainText("4 row changes");
  await expect(found.locator(".history-break pre")).toHaveText([/^UPDATE account/, /^TRUNCATE/, /^ALTER/]);

  await found.locator(".history-break").first().getByRole("link").click();
  const time = await figure(page.getByRole("complementary"), "Committed").textContent();
  await page.keyboard.press("Escape");
  await enter(page.getByLabel("As of"), /[\d-]+ [\d:.]+/.exec(time)[0]);
  const [, owner, balance] = answers.states[4].rows.find(([id]) => id === "2");
  await expect(card(page, "The row at a time").locator("dd")).toHaveText(["2", owner, balance]);
});

test("a condition's rows are paged to the last, counted, and saved as Parquet", async ({ page }) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  const found = await ask(page, "shop.counter", "condition", { Condition: "after.n > before.n" });
  await enter(found.getByLabel("Page of row changes"), "5");
  await expect(found.locator("ins").last()).toHaveText("450");
  await found.getByLabel("Count by").selectOption("id");
  await expect(found.getByRole("table", { name: "Counts" }).getByRole("cell")).toHaveText([
    "1",
    "450",
    "100%",
  ]);

  await found.getByRole("button", { name: "Undo or export these" }).click();
  await page.getByLabel("Format").selectOption("Rows as Parquet");
  await expect(page.getByRole("dialog")).toContainText("450 matching row changes");
  expect(requests.filter((url) => url.includes("parquet"))).toEqual([]);
  const zip = readFileSync(await saved(page.getByRole("button", { name: "Download" })), "latin1");
  expect(zip).toMatch(/^PK.*shop\/counter\/search\.binlog-[\w-]+\.parquetPAR1.*PAR1PK/s);
});

test("a long value has its difference marked, and is saved as it is stored", async ({ page }) => {
  const found = await ask(page, "shop.note", "key", { Value: "1" });
  await found.getByRole("button", { name: "update" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator("mark").last()).toHaveText("changed");
  await expect(dialog.locator("mark").last()).toBeInViewport();
  const stored = [];
  for (const name of ["Save body", "Save scan"]) {
    const bytes = readFileSync(await saved(dialog.getByRole("button", { name }).last()));
    stored.push(bytes.length, crc32(bytes));
  }
  expect(stored).toEqual(answers.note);
});
