/** What comes of files that are given with a log, or after it. */

import { appendFileSync, copyFileSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  asFile,
  card,
  count,
  drop,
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

const expectRows = (page, name) =>
  expect(page.locator("html")).toHaveAttribute("data-rows", String(totalRows(answersOf(name))));
const DUMP = readFileSync(fixture("mariadb-values-dump.schema.sql"), "utf8");

test("a key file is taken with its log", async ({ page }) => {
  await openLog(
    page,
    ["binlog", "keyring"].map((ending) => fixture(`encrypted/mysql80-plugin.${ending}`)),
  );
  await expectRows(page, "encrypted/mysql80-plugin");
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("dialog")).toContainText("this export is plain");
});

test("a key file and its passphrase are asked for, and kept out of the address and the storage", async ({
  page,
}) => {
  const path = (ending) => fixture(`encrypted/mariadb-cbc-filekey.${ending}`);
  await page.goto("./");
  await pick(page, path("binlog"));
  await expect(page.getByRole("button", { name: "Add the key file" })).toBeVisible();
  await drop(page, fixture("encrypted/mariadb118-ctr.keyring"));
  await expect(page.getByRole("alert")).toContainText("is not this log's");
  await drop(page, path("keyring"));
  await enter(page.getByLabel("Passphrase"), "wrong");
  await expect(page.getByRole("alert")).toContainText("wrongPassphrase");
  const passphrase = readFileSync(path("passphrase"), "utf8").trim();
  await enter(page.getByLabel("Passphrase"), passphrase);
  await expectRows(page, "encrypted/mariadb-cbc-filekey");
  expect(decodeURIComponent(page.url())).not.toContain(passphrase);
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("a stray file leaves the log and its filter, and its error is in front of a dialog", async ({
  page,
}) => {
  await openLog(page, SAMPLE, "#v=1&table=shop.orders");
  await pick(page, asFile("notes.pdf", "%PDF-1.7 and so on"));
  await expect(page.getByRole("alert")).toContainText("Could not open notes.pdf");
  await expectRows(page, "sample");
  await expect(card(page, "Filter")).toContainText("shop.orders");
  await page.getByRole("button", { name: "Export" }).click();
  await pick(page, asFile("empty.sql", "SELECT 1;"));
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("no CREATE TABLE");
});

test("dumps may be .txt or .sql.gz", async ({ page }) => {
  await openLog(page, fixture("mariadb-values-dump.binlog"));
  for (const file of [asFile("schema.txt", DUMP), asFile("schema.sql.gz", gzipSync(DUMP))]) {
    await pick(page, file);
    await expect(card(page, "Added files")).toContainText(`Using the table definitions in ${file.name}`);
  }
});

test("a dump of another database says so, and can be mapped", async ({ page }) => {
  await openLog(page, fixture("mariadb-values-dump.binlog"));
  await pick(
    page,
    asFile("staging.sql", `USE staging;\n${DUMP.replace(/^(USE|CREATE DATABASE|-- Host:) .*/gm, "")}`),
  );
  await expect(card(page, "Added files")).toContainText("None of this log's tables is in staging.sql");
  await page.getByRole("button", { name: "Take staging as" }).click();
  await expect(card(page, "Added files")).toContainText("Using the table definitions");
});

test("a newer copy and the next file extend the log, and keep the filter", async ({ page }) => {
  const path = (number) => fixture(`sets/mysql84-xa/binlog.00000${number}`);
  await openLog(page, asFile("binlog.000001", readFileSync(path(1)).subarray(0, 1445)), "#v=1&minSize=1");
  for (const number of [1, 2]) {
    await pick(page, path(number));
    await expect(card(page, "Added files")).toContainText(`binlog.00000${number} adds`);
  }
  await expect(card(page, "Files").locator("td:first-child")).toHaveText(["binlog.000001", "binlog.000002"]);
  await expect(card(page, "Filter")).toContainText("from 1 B");
  await pick(page, asFile("binlog.000001", readFileSync(SAMPLE)));
  await expectRows(page, "sample");
  await expect(card(page, "Filter")).toContainText("All ");
});

test("a followed folder grows on the page", async ({ page }) => {
  const { transactions } = answersOf("sample");
  const bytes = readFileSync(SAMPLE);
  const write = (end) =>
    page.evaluate(async (base64) => {
      const folder = await navigator.storage
        .getDirectory()
        .then((root) => root.getDirectoryHandle("data", { create: true }));
      const file = await (await folder.getFileHandle("binlog.000001", { create: true })).createWritable();
      await file.write(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
      await file.close();
      // The browser's own dialog cannot be driven.
      window.showDirectoryPicker = async () => folder;
    }, bytes.subarray(0, end).toString("base64"));
  await page.goto("./");
  await write(transactions[100].offset + 50);
  await page.getByRole("button", { name: "Follow a folder" }).click();
  await expectState(page, "done");
  const total = figure(card(page, "Totals"), "Transactions");
  await expect(total).toHaveText("100");
  await page.getByLabel("Follow").check();
  await write(bytes.length);
  await expect(total).toHaveText(count(transactions.length));
  await expect(card(page, "Findings")).toContainText("products");
  await showView(page, "Transactions");
});

test("a download from a file that has grown says so, with its remedy", async ({ page }, info) => {
  const path = info.outputPath("binlog.000001");
  copyFileSync(SAMPLE, path);
  await openLog(page, path, "#v=1&view=transactions");
  await page.getByRole("button", { name: "Export" }).click();
  const download = page.getByRole("button", { name: "Download" });
  await expect(download).toBeVisible();
  appendFileSync(path, "more");
  utimesSync(path, new Date(), new Date(Date.now() + 60_000));
  await download.click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    /Copy the active binlog.*fileChanged/s,
  );
});

test("a file cut inside a large transaction says how much is lost", async ({ page }, info) => {
  const largest = answersOf("sample").transactions.toSorted((a, b) => b.bytes - a.bytes)[0];
  writeFileSync(info.outputPath("cut"), readFileSync(SAMPLE).subarray(0, largest.offset + 2048));
  await openLog(page, info.outputPath("cut"));
  const problem = card(page, "Part of this log could not be read");
  await expect(problem).toContainText(
    `of transaction ${largest.gtid} are left out, of which 2 KiB are there`,
  );
  const [, kibibytes] = /all ([\d.]+) KiB/.exec(await problem.textContent());
  expect(Math.abs(kibibytes - largest.bytes / 1024)).toBeLessThan(1);
});

test("a further file does not move a stop position, and leaves earlier addresses valid", async ({ page }) => {
  const path = (number) => fixture(`sets/mysql84-xa/binlog.00000${number}`);
  await openLog(page, path(1), "#v=1&minSize=1");
  await showView(page, "Transactions");
  await pick(page, path(2));
  await expect(card(page, "Added files")).toContainText("to the log");
  await page.goBack();
  await expect(card(page, "Totals")).toBeVisible();

  await page.goto("./#v=1&stopPosition=300");
  await expect(page).toHaveURL(/logId/);
  await pick(page, path(3));
  await expect(page.getByRole("alert")).toContainText(
    "Its positions and its transactions would mean something else",
  );
});
