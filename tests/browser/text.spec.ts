import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { card, fixture, goTo, answersOf, openLog, panel, saved, showView, test, VIEWS } from "./page.ts";

const TABLE = "<b>db</b>.<img src=x onerror=alert(1)>";
const FILE = {
  name: "<u>log<u>.binlog",
  mimeType: "",
  buffer: readFileSync(fixture("mysql84-markup.binlog")),
};

/** The elements that the log's names and values would become. The page uses none of them itself. */
const injected = (page) => page.locator("body").locator("b, i, u, script, img[src=x], [onload], [onerror]");

test("markup, quotes, formulas and escapes in a log stay text in every view and in the report", async ({
  page,
}) => {
  await openLog(page, FILE);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(FILE.name);
  await expect(card(page, "Busiest tables")).toContainText(TABLE);
  await expect(card(page, "Findings")).toContainText("<u>gone</u>");
  for (const name of VIEWS) {
    await showView(page, name);
    await expect(injected(page)).toHaveCount(0);
  }

  await showView(page, "Tables");
  await expect(card(page, "DDL")).toContainText('"><script>alert(2)</script>');
  await page.getByRole("link", { name: TABLE }).click();
  await expect(card(page, "Filter")).toContainText(TABLE);

  await goTo(page, answersOf("mysql84-markup").transactions[3].gtid);
  const rows = panel(page).getByRole("table", { name: `Rows of ${TABLE}` });
  await expect(rows.getByRole("columnheader").last()).toHaveText('"><script>alert(2)</script>');
  await expect(rows.locator("td:last-child")).toHaveText([
    "<svg onload=alert(3)>",
    "=1+1",
    "'\"\\",
    /^\\u001b\[31m/,
  ]);
  await expect(injected(page)).toHaveCount(0);
  await panel(page).getByRole("link", { name: "Take this back" }).click();
  await expect(page.getByRole("main")).toContainText(TABLE);
  await expect(injected(page)).toHaveCount(0);
  await showView(page, "Overview");

  await page.getByRole("button", { name: "Save a report" }).click();
  await page.getByLabel("Include the text").check();
  await page.goto(pathToFileURL(await saved(page.getByRole("button", { name: "Save", exact: true }))).href);
  await expect(card(page, "Busiest tables")).toContainText(TABLE);
  await expect(injected(page)).toHaveCount(0);
});
