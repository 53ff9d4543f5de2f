import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  card,
  count,
  enter,
  figure,
  fixture,
  openLog,
  panel,
  saved,
  settle,
  showView,
  test,
  totalRows,
} from "./page.ts";

const VIEW = "#v=1&view=replication";

/** The sample's transaction of 50,000 rows, which is 130 KB in the file and inflates to 77 MiB. */
const BULK_ROWS = "50,000";

test("parallel apply names the transaction that holds the workers up", async ({ page }) => {
  await openLog(page, SAMPLE);
  await showView(page, "Replication");
  const model = card(page, "Parallel apply");
  await expect(model.getByText("Modelled", { exact: true })).toBeVisible();
  await expect(model.locator(".verdict")).toContainText("4 workers");
  await expect(model.locator(".assumptions")).toContainText("logical clock");
  await expect(card(page, "This replica's real lag")).toHaveCount(0);

  const first = model.getByRole("row").nth(1);
  await expect(first).toContainText(BULK_ROWS);
  await first.getByRole("link").click();
  await expect(figure(panel(page), "Row changes")).toHaveText(BULK_ROWS);
});

test("settings change the model, live in the address and are refused out of range", async ({ page }) => {
  await openLog(page, fixture("mysql84-concurrent.binlog"), `${VIEW}&replication.rowMicros=0`);
  const model = card(page, "Parallel apply");
  // 300 commits of 1 ms, and then of 10 ms.
  await expect(figure(model, "With one worker")).toHaveText("300 ms");
  await enter(model.getByLabel("Sync to disk"), "10,000");
  await expect(figure(model, "With one worker")).toHaveText("3 s");
  await expect(page).toHaveURL(/replication\.fsyncMicros=10000/);

  await enter(model.getByLabel("Workers", { exact: true }), "0");
  await expect(model.getByRole("alert")).toContainText("from 1 to");
  await enter(model.getByLabel("Workers", { exact: true }), "1");
  await expect(figure(model, "Time to apply")).toHaveText("3 s");
  await page.goBack();
  await expect(model.locator(".verdict")).toContainText("4 workers");
});

test("a replica's own log shows its real lag", async ({ page }) => {
  const { lagMicros } = answersOf<{ lagMicros: number[] }>("findings/mysql84-replica");
  await openLog(page, fixture("findings/mysql84-replica.binlog"), VIEW);
  const lag = card(page, "This replica's real lag");
  await expect(lag.getByText("From the log")).toBeVisible();
  await expect(lag.locator(".verdict")).toContainText(
    `at worst ${(Math.max(...lagMicros) / 1e6).toFixed(1)} s`,
  );
});

test("commit groups are labelled exact, estimated or unknown", async ({ page }) => {
  const model = card(page, "Group commit");
  const show = async (name) => {
    await page.goto("about:blank");
    await openLog(page, fixture(`${name}.binlog`), `${VIEW}&replication.model=groups`);
  };
  await show("mariadb-concurrent");
  const { commitGroups } = answersOf<{ commitGroups: number }>("mariadb-concurrent");
  await expect(figure(model, "Commit groups")).toHaveText(count(commitGroups));
  await expect(model.getByText("From the log")).toBeVisible();
  const rates = page.getByRole("table", { name: "Syncs and commit rates" }).getByRole("row");
  await expect(rates.last()).toContainText(count(Math.round((1000 * 300) / commitGroups)));

  await show("mysql84-concurrent");
  await expect(model.getByText("Estimated", { exact: true })).toBeVisible();
  await show("mysql57-boundaries");
  await expect(model.locator(".verdict")).toContainText("does not tell");
});

test("batched apply reads every row, and follows the filter", async ({ page }) => {
  await openLog(page, SAMPLE, VIEW);
  await page.getByRole("button", { name: "Batched apply" }).click();
  await expect(page.getByRole("main")).toContainText(`${count(totalRows(answersOf("sample")))} rows`);

  // 150 updates and SET foreign_key_checks, in one transaction.
  await page.goto("about:blank");
  const filter = "&replication.model=batching&table=keyed";
  await openLog(page, fixture("findings/mysql84-no-key.binlog"), VIEW + filter);
  await expect(page.locator(".verdict")).toContainText("154 round trips into 1,");
});

test("a lower threshold streams the large payload", async ({ page }) => {
  await openLog(page, SAMPLE, `${VIEW}&replication.model=payloads`);
  const main = page.getByRole("main");
  await expect(figure(main, "Above the threshold")).toHaveText("0");
  await enter(main.getByLabel("Stream above"), "64 MiB");
  await expect(figure(main, "Above the threshold")).toHaveText("1");
  await enter(main.getByLabel("Stream above"), "1 MiB");
  await expect(figure(main, "Peak if the large ones are streamed")).toHaveText(/^14\.\d+ MiB$/);
  await expect(main.getByRole("table", { name: "Payloads above the threshold" })).toContainText(BULK_ROWS);
});

test("the pipeline's limit moves with its threads, also by picking from the chart", async ({ page }) => {
  await openLog(page, fixture("mysql84-concurrent.binlog"), `${VIEW}&replication.model=pipeline`);
  const main = page.getByRole("main");
  await enter(main.getByLabel("Threads", { exact: true }), "1");
  await expect(figure(main, "Limited by")).toHaveText("Row parse");
  await settle(page);

  const chart = main.getByRole("application");
  await chart.press("End");
  await chart.press("Enter");
  await expect(main.getByLabel("Threads", { exact: true })).toHaveValue("32");
  await expect(figure(main, "Limited by")).toHaveText("Receive");
});

test("a pasted error leads to its row, the row's history and a script", async ({ page }) => {
  const { transactions } = answersOf("sample");
  const { gtid } = transactions.findLast(({ rows }) => rows === 240);
  await openLog(page, SAMPLE);
  await showView(page, "Paste an error");
  await enter(
    page.getByLabel("A replica's error"),
    `Worker 1 failed executing transaction '${gtid}' at source log binlog.000002, end_log_pos 0; Could not execute Update_rows event on table shop.products; Can't find record in 'products', Error_code: 1032;`,
  );
  await expect(card(page, "Where it stopped")).toContainText(
    "it lacks one of these 240 rows of shop.products",
  );
  await expect(card(page, "What these rows went through before").getByText("insert").first()).toBeVisible();
  await expect(card(page, "Or skip it")).toContainText("240 updates in shop.products");
  const script = readFileSync(await saved(page.getByRole("button", { name: "Download the script" })), "utf8");
  expect(script.match(/^INSERT/gm)).toHaveLength(240);
  expect(page.url()).not.toContain("products");
});

test("a table's size turns its scans into lag, and the cache has its curve", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=replication");
  await expect(card(page, "Parallel apply")).toContainText("so give its size");
  await enter(page.getByLabel("Rows in shop.product_views"), "5M");
  await expect(card(page, "Parallel apply")).toContainText("of the work is scanning shop.product_views");
  await page.getByLabel("What if the source tracked write sets?").check();
  await expect(card(page, "Parallel apply")).toContainText("Write sets would free");
  await page.getByRole("button", { name: "Binlog cache" }).click();
  await expect(card(page, "Binlog cache")).toContainText("would go through a temporary file");
});

test("costs that are fitted to a replica's own log can be taken over", async ({ page }) => {
  await openLog(page, fixture("findings/mysql84-replica.binlog"), "#v=1&view=replication");
  await card(page, "The model, fitted to this replica")
    .getByRole("button", { name: "Use these costs" })
    .click();
  expect(page.url()).toContain("replication.fsyncMicros=");
});

test("the CDC view says for each reader what stops it, and what was checked", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=cdc");
  const main = page.getByRole("main");
  await expect(main).toContainText(/Sends what was not committed: 1 transaction.*Checked with Debezium/);
  await main.getByRole("button", { name: "Vitess" }).click();
  await expect(main).toContainText("Stops: 2 transactions have an XA prepare");
  await main.getByRole("button", { name: "canal" }).click();
  await expect(main).toContainText("canal would");
  await expect(main).not.toContainText("Checked with");
});
