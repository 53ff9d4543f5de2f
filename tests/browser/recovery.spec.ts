import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  SAMPLE,
  answersOf,
  card,
  enter,
  figure,
  fixture,
  goTo,
  openLog,
  panel,
  pick,
  saved,
  showView,
  test,
} from "./page.ts";

const VIEW = "#v=1&view=recovery";
const sample = answersOf<{ gtidSet: string }>("sample");
const [uuid] = sample.gtidSet.split(":");

test("a file cut in mid-transaction shows where it is valid and what is unfinished", async ({ page }) => {
  const { offset, gtid } = answersOf("mysql84-concurrent").transactions[200];
  const buffer = readFileSync(fixture("mysql84-concurrent.binlog")).subarray(0, offset + 700);
  await openLog(page, { name: "binlog.000007", mimeType: "application/octet-stream", buffer });
  await showView(page, "Recovery");
  const ends = card(page, "Where the log ends");
  await expect(ends.locator(".verdict")).toContainText(`valid up to position ${offset}`);
  await expect(ends.getByRole("row").last()).toContainText(`700 B${gtid}`);
});

test("XA is paired across files, and what is in doubt comes with its statements", async ({ page }) => {
  await openLog(
    page,
    [2, 1].map((number) => fixture(`findings/mysql84-xa-${number}.binlog`)),
    VIEW,
  );
  const xa = card(page, "XA transactions");
  const { inDoubt } = answersOf<{ inDoubt: string[] }>("findings/mysql84-xa-2");
  // A file lies between the two, and may have settled the older one.
  await expect(xa.locator("pre")).toHaveText(
    ["COMMIT", "ROLLBACK"].map((verb) => `XA ${verb} ${inDoubt[1]};`),
  );
  await expect(xa.getByRole("row", { name: inDoubt[0] })).toContainText("Outcome may be missing");
  const refused = xa.getByRole("table", { name: "Settled XA" }).getByRole("row", { name: "'refused'" });
  await expect(refused).toContainText("Rolled back");
  await refused.getByRole("link").last().click();
  await expect(panel(page)).toContainText("XA rollback");

  await page.goto("about:blank");
  await openLog(page, fixture("findings/mysql84-xa-1.binlog"), VIEW);
  await expect(xa.locator("pre")).toContainText(
    ["COMMIT", "ROLLBACK"].map((verb) => `XA ${verb} ${inDoubt[0]};`),
  );
});

test("an engine that is behind gets a slice of exactly what it lacks", async ({ page }) => {
  await openLog(page, SAMPLE, VIEW);
  const engine = card(page, "What must be replayed");
  const executed = engine.getByLabel("executed GTID set");
  await enter(executed, sample.gtidSet);
  await expect(engine.locator(".verdict")).toContainText("level");
  await enter(executed, "not a set");
  await expect(engine.getByRole("alert")).toContainText("not a GTID");

  const last = sample.transactions.length;
  await enter(executed, `${uuid}:1-2500,\n${uuid}:2502-${last - 4}`);
  const lacking = `${uuid}:2501:${last - 3}-${last}`;
  await expect(engine.locator(".verdict")).toContainText("behind: replay 5 transactions");
  await expect(figure(engine, "Their GTIDs")).toHaveText(lacking);
  await engine.getByRole("button", { name: "Export as a slice" }).click();
  const slice = await saved(page.getByRole("dialog").getByRole("button", { name: "Download" }));

  await page.goto("about:blank");
  await openLog(page, slice);
  await expect(page.getByRole("main")).toContainText(lacking);
});

test("a transaction's panel leads to the restore point before it", async ({ page }) => {
  const { gtid, offset, bytes } = sample.transactions[2374];
  await openLog(page, SAMPLE, "#v=1&view=transactions");
  await goTo(page, gtid);
  await panel(page).getByRole("link", { name: "Restore to just before it" }).click();
  const point = card(page, "Point-in-time recovery");
  await expect(figure(point, "Stop position")).toHaveText(`${offset} in sample.binlog`);
  await expect(figure(point, "GTID set there")).toHaveText(`${uuid}:1-2374`);
  await expect(figure(point, "To skip it, resume at")).toHaveText(`${offset + bytes} in sample.binlog`);
  await expect(point.locator("pre").first()).toHaveText(
    `mysqlbinlog --stop-position=${offset} sample.binlog`,
  );

  await enter(point.getByLabel("Stop just before"), `${uuid}:9999`);
  await expect(point.getByRole("alert")).toContainText("No transaction has the GTID");
});

test("gaps and duplicates are findings, and are listed", async ({ page }) => {
  await openLog(page, fixture("findings/mariadb-gtid-gap.binlog"));
  await expect(card(page, "Findings").locator("strong")).toHaveText([/repeats a GTID/, /gap in the GTIDs/]);
  await showView(page, "Recovery");
  await expect(page.getByRole("table", { name: "GTID gaps" })).toContainText("5-*-4..6");
  await expect(page.getByRole("table", { name: "Duplicate GTIDs" })).toContainText("5-1-7");
});

test("a restore over a missing file warns, and another log starts without it", async ({ page }) => {
  const files = ["binlog.000001", "binlog.000003"].map((name) => fixture(`sets/mysql84-xa/${name}`));
  await openLog(page, files, "#v=1&view=recovery&recovery.before=binlog.000003:378&recovery.executed=0-1-5");
  await expect(card(page, "Point-in-time recovery").locator(".notice").first()).toContainText(
    "binlog.000002",
  );
  await expect(card(page, "XA transactions")).toContainText("may have been settled");
  await expect(card(page, "XA transactions")).not.toContainText("XA COMMIT");
  await pick(page, fixture("mysql84-boundaries.binlog"));
  await expect(page).not.toHaveURL(/recovery/);
});
