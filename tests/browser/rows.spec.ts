import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  card,
  enter,
  fixture,
  openLog,
  panel,
  pick,
  saved,
  showView,
  test,
  totalRows,
} from "./page.ts";

const sample = answersOf("sample");

test("a row is found, its diff is read, and its undo SQL is downloaded", async ({ page }) => {
  await openLog(page, SAMPLE);
  await showView(page, "Find a row");
  await page.getByLabel("In table").selectOption("shop.products");
  await page.getByLabel("Find by").selectOption("The primary key");
  await enter(page.getByLabel("Value", { exact: true }), "137");

  // The shop inserts each product once, and later sets every price to zero.
  const found = card(page, "Matching row changes");
  await expect(found.getByRole("button", { name: /^(insert|update|delete)$/ })).toHaveText([
    "insert",
    "update",
  ]);
  const price = await found.getByRole("cell", { name: /^\d+\.99$/ }).textContent();
  await expect(found.locator("del")).toHaveText(price);
  await expect(found.locator("ins")).toHaveText("0.00");
  expect(new URL(page.url()).hash).not.toContain("137");

  await found.getByRole("link").last().click();
  await expect(panel(page)).toContainText("UPDATE products SET price = 0");
  await expect(panel(page).locator("tr.current").getByRole("cell").first()).toHaveText("137");
  await expect(panel(page).locator("tr.current")).toBeInViewport();
  await panel(page).getByRole("button", { name: "Undo or export" }).click();
  const sql = readFileSync(await saved(page.getByRole("button", { name: "Download" })), "utf8");
  const updates = sql.split("\n").filter((line) => line.startsWith("UPDATE"));
  expect(updates).toHaveLength(Object.keys(sample.pricesBefore).length);
  expect(updates.find((line) => /WHERE `id` ?= ?137\b/.test(line))).toMatch(
    new RegExp(`SET .*\`price\` ?= ?${price}`),
  );
});

test("the last rows of a large compressed transaction are a page away", async ({ page }) => {
  const id = sample.transactions.findIndex(({ rows }) => rows === 50_000);
  await openLog(page, SAMPLE, `#v=1&transaction=${id}`);
  await enter(panel(page).getByLabel("Page of rows"), "1000");
  const last = panel(page).getByRole("table", { name: "Rows of" }).getByRole("row").last();
  await expect(last.getByRole("cell").first()).toHaveText("50000");

  await last.getByRole("button", { name: "insert" }).click();
  await expect(page.getByRole("dialog").getByRole("row", { name: /^body/ })).toContainText("</table>");
});

test("without column names SQL is refused, until a dump is dropped", async ({ page }) => {
  await openLog(page, fixture("mariadb-values-dump.binlog"), "#v=1&transaction=0");
  await expect(panel(page).getByRole("columnheader", { name: "@2", exact: true })).toBeVisible();
  await expect(panel(page)).toContainText("This log does not name its columns.");
  await panel(page).getByRole("button", { name: "Undo or export" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    answersOf("mariadb-values-dump").transactions[0].gtid,
  );
  await expect(page.getByRole("button", { name: "Download" })).toBeHidden();

  await pick(page, fixture("mariadb-values-dump.schema.sql"));
  expect(readFileSync(await saved(page.getByRole("button", { name: "Download" })), "utf8")).toContain(
    "DELETE /*! FROM",
  );
  await page.keyboard.press("Escape");
  await expect(panel(page).getByRole("columnheader", { name: "c1", exact: true })).toBeVisible();
});

test("a dump that fits on both sides of a statement names no column until its time is given", async ({
  page,
}) => {
  await openLog(page, fixture("pitfalls/swap.binlog"), "#v=1&transaction=0");
  await pick(page, fixture("pitfalls/swap.schema.sql"));
  await expect(panel(page)).toContainText("The dump fits more than one point of this log.");
  await expect(panel(page).getByRole("columnheader", { name: "@2", exact: true })).toBeVisible();
  await panel(page).getByRole("button", { name: "The dump is from before the log" }).click();
  await expect(panel(page).getByRole("columnheader").last()).toHaveText("b");
});

test("an export holds what the filter lets through, and a slice opens again", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&table=shop.ledger");
  await page.getByRole("button", { name: "Export", exact: true }).click();
  const download = page.getByRole("button", { name: "Download" });
  const { inserted } = sample.tables["shop.ledger"];
  const lines = readFileSync(await saved(download), "utf8")
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line).table)).toEqual(Array(inserted).fill("ledger"));

  await page.getByLabel("Format").selectOption("Binlog slice");
  await expect(page.getByRole("dialog").locator("pre")).toContainText("mysqlbinlog");
  await pick(page, await saved(download));
  await expect(page.locator("html")).toHaveAttribute("data-rows", String(inserted));
});

test("a large export goes straight to a file", async ({ page }) => {
  // No test can press the picker's buttons. The origin's private file system has the same kind of file.
  await page.addInitScript(() => {
    const target = navigator.storage
      .getDirectory()
      .then((root) => root.getFileHandle("out", { create: true }));
    window.showSaveFilePicker = () => target;
  });
  const log = readFileSync(SAMPLE);
  const twice = Buffer.concat([log, log.subarray(4)]);
  await openLog(page, { name: "twice.binlog", buffer: twice, mimeType: "application/octet-stream" });
  await page.getByRole("button", { name: "Export", exact: true }).click();
  await page.getByRole("button", { name: "Download" }).click();

  const savedRows = async () => {
    const text = await (await (await window.showSaveFilePicker()).getFile()).text();
    return text.split("\n").filter((line) => line && JSON.parse(line).op).length;
  };
  // The file is empty until it is closed.
  await expect.poll(() => page.evaluate(savedRows), { timeout: 40_000 }).toBe(2 * totalRows(sample));
});
