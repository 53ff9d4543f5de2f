import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT } from "../../scripts/programs.ts";
import { SAMPLE, card, figure, openLog, panel, saved, settle, showView, test } from "./page.ts";

const fixture = (name: string) => join(ROOT, "tests/fixtures", name);

test("the sample's mass change shows its statement, and leads to all that its connection did", async ({
  page,
}) => {
  await openLog(page, SAMPLE);
  const finding = card(page, "Findings").locator(".notice", { hasText: "mass change" });
  await expect(finding.locator("code")).toHaveText("UPDATE products SET price = 0");
  await finding.getByTitle("Open the transaction at this position").click();
  await expect(figure(panel(page), "Changes")).toHaveText("shop.products: set price to 0.00 in 240 rows");
  await panel(page).getByTitle("List all that this connection did").click();
  await expect(page.getByRole("region", { name: "Filter" })).toContainText("Connection");
  await expect(page.getByRole("grid", { name: "Transactions" })).toBeVisible();
});

test("a sought statement stays out of the address and of a report", async ({ page }) => {
  await openLog(page, SAMPLE);
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByLabel("A statement contains").fill("products set price = 0");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Filter" }).getByRole("status")).toContainText(/^1 of /);
  expect(page.url()).not.toContain("price");
  await page.getByRole("button", { name: "Save a report" }).click();
  const report = readFileSync(await saved(page.getByRole("button", { name: "Save", exact: true })), "utf8");
  expect(report).toContain("mass change");
  expect(report).not.toMatch(/price = 0/i);
});

test("a log with tables of unknown shape gets no all-clear", async ({ page }) => {
  await openLog(page, fixture("mariadb-values-dump.binlog"));
  await expect(card(page, "Findings")).toContainText("That takes a schema dump");
  await expect(page.locator(".all-clear")).toHaveCount(0);
});

test("the workload shows a table's columns, and is compared with a baseline", async ({ page }) => {
  const [log, dump] = ["binlog", "schema.sql"].map((suffix) => fixture(`findings/mysql84-causes.${suffix}`));
  await openLog(page, [log, dump]);
  await showView(page, "Workload");
  await expect(card(page, "Inside shop.page").getByRole("row").nth(1)).toContainText("body");
  await page.getByRole("button", { name: "shop.counter" }).click();
  await expect(page.getByRole("table", { name: "Most updated rows" })).toContainText("id = 2");

  const compared = card(page, "What is different");
  await compared.locator("input[type=file]").setInputFiles(fixture("findings/mysql84-mass-change.binlog"));
  await settle(page);
  await expect(compared.locator(".verdict")).toContainText("shop.page grew most");
});
