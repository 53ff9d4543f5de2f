import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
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
} from "./page.ts";

const VIEW = "#v=1&view=reorder";

const result = (page: Page) => card(page, "Memory over time");
const policyRow = (page: Page, policy: string) =>
  card(page, "Policies side by side").getByRole("row", { name: new RegExp(`^${policy}`) });

async function expectBytes(page: Page, label: string, bytes: number) {
  await expect(figure(result(page), label).locator("span")).toHaveAttribute("title", `${count(bytes)} bytes`);
}

async function openWithoutLog(page: Page) {
  await page.goto("./");
  await page.getByText("Explore the reorder buffer without one").click();
}

async function loadTrace(page: Page, path: string) {
  await page.getByRole("button", { name: "A trace file" }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Load a trace" }).click(),
  ]);
  await chooser.setFiles(path);
}

test("a MySQL log spills what the same workload spilled in PostgreSQL", async ({ page }) => {
  const { postgres } = answersOf("reorder-orders");
  await openLog(page, fixture("reorder-orders.binlog"), VIEW);
  await expect(result(page)).toContainText("nothing spills");
  await page.getByLabel("Interleaving").selectOption("logged");
  await enter(page.getByLabel("Memory limit", { exact: true }), "64kB");

  for (const [cost, transactions] of [
    ["postgres", postgres.default],
    ["postgres-full", postgres.full],
  ]) {
    const sum = (counter) => transactions.reduce((total, spill) => total + spill[counter], 0);
    await page.getByLabel("Cost of a change").selectOption(cost);
    await expectBytes(page, "Spilled bytes", sum("spillBytes"));
    await expect(figure(result(page), "Times spilled")).toHaveText(count(sum("spillCount")));
  }
  await expect(result(page)).toContainText("replica identity full");
  await expect(page).toHaveURL(/reorder\.memory=65536.*reorder\.cost=postgres-full/);

  // With whole old rows, the delete spilled most.
  await card(page, "Transactions that spill most").getByRole("link").first().click();
  await expect(panel(page)).toContainText("#6");
});

test("a loaded trace gives PostgreSQL's counters, spilling and streaming", async ({ page }) => {
  const runs = JSON.parse(readFileSync(fixture("reorder-many-subs.json"), "utf8"));
  const real = (streaming) =>
    runs.find((run) => run.server === "18" && run.memory === 65536 && run.streaming === streaming).counters;
  await openWithoutLog(page);
  await loadTrace(page, fixture("reorder-many-subs.jsonl"));
  await enter(page.getByLabel("Memory limit", { exact: true }), "64 KiB");
  await expectBytes(page, "Spilled bytes", real(false).spillBytes);
  await expect(figure(result(page), "Spilled transactions")).toHaveText(count(real(false).spillTxns));

  await page.getByLabel("Streaming").check();
  await expectBytes(page, "Streamed bytes", real(true).streamBytes);
  await expect(figure(result(page), "Times streamed")).toHaveText(count(real(true).streamCount));
});

test("a saved trace loads to the same result, and another file is refused with its line", async ({
  page,
}) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "showSaveFilePicker"));
  await openLog(page, fixture("reorder-orders.binlog"), `${VIEW}&reorder.memory=65536`);
  const verdict = await result(page)
    .getByText(/spills to disk/)
    .innerText();
  await loadTrace(page, await saved(page.getByRole("button", { name: "Save the trace" })));
  await expect(result(page)).toContainText("the trace's own");
  await expect(result(page)).toContainText(verdict);

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "load another" }).click(),
  ]);
  await chooser.setFiles(fixture("reorder-orders.binlog"));
  await expect(page.getByRole("alert")).toContainText("Line 1 is no operation of a trace");
});

test("the scenario needs no file, and its evictions can be stepped through", async ({ page }) => {
  await openWithoutLog(page);
  await expect(page.getByLabel("Subtransactions")).toHaveValue("100000");
  await enter(page.getByLabel("Subtransactions"), "40,000");
  // As measured on PostgreSQL 15 to 18.
  await expect(figure(result(page), "Times spilled")).toHaveText("8,225");
  await expectBytes(page, "Spilled bytes", 1_085_700);
  for (const policy of ["heap", "scan"]) await expect(policyRow(page, policy)).toContainText("8,225");
  await expect(card(page, "How much memory stops it").getByRole("application")).toBeVisible();

  // 31,776 rows of 132 bytes reach 4 MiB, and each further row evicts one.
  const evictions = card(page, "Evictions, one by one");
  await expect(evictions).toContainText("After 31,776 changes");
  await expect(evictions).toContainText("because no entry holds more by itself");
  await evictions.getByRole("button", { name: "Next eviction" }).click();
  await expect(evictions).toContainText("After 31,777 changes");
  await evictions.getByRole("button", { name: "Play" }).click();
  await expect(evictions).not.toContainText("After 31,777 changes");
  await evictions.getByRole("button", { name: "Pause" }).click();
  await evictions.getByRole("slider").press("End");
  await expect(evictions).toContainText("After 40,000 changes");
});

test("the steps add up to the bytes spilled, the spill at commit included", async ({ page }) => {
  await openLog(page, fixture("../release/sample.binlog"), VIEW);
  const verdict = await result(page)
    .getByText(/spills to disk/)
    .innerText();
  const [, before, atCommit] = /: (.+) before commit and (.+) at commit/.exec(verdict);
  const evictions = card(page, "Evictions, one by one");
  await expect(evictions).toContainText("1 of 2");
  await expect(evictions).toContainText(`It spills ${before} of`);
  await evictions.getByRole("button", { name: "Next eviction" }).click();
  await expect(evictions).toContainText(`It spills ${atCommit} of`);
  await expect(evictions).toContainText("because it commits");
});

test("a run of minutes leaves the other views working, and can be cancelled", async ({ page }) => {
  await openLog(
    page,
    SAMPLE,
    `${VIEW}&reorder.workload=scenario&reorder.scenarioSize=500000&reorder.policy=scan`,
  );
  const progress = page.getByRole("progressbar", { name: "Running the buffer" });
  await expect(progress).not.toHaveAttribute("value", "0");
  await showView(page, "Overview");

  await page.goBack();
  await expect(progress).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("button", { name: "Run again" })).toBeVisible();
  await page.getByRole("button", { name: "This log" }).click();
  await settle(page);
  await expect(result(page)).toContainText("spills to disk");
});
