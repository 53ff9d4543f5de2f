import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { firefoxOptions } from "../../scripts/browsers.ts";
import { answersOf, expectState, fixture, pick, servedTest, showView, test, totalRows } from "./page.ts";
import { DIST, serveSite } from "./site.ts";

const ONE_FILE = pathToFileURL(join(DIST, "binlogscope.html")).href;
const SAMPLE_ROWS = String(totalRows(answersOf("sample")));
const ZSTD_ROWS = String(totalRows(answersOf("mysql84-values-zstd")));

const leavesThePage = (url) => !/^(blob|data):/.test(url) && url !== ONE_FILE;

async function trySample(page) {
  await page.getByRole("button", { name: "Try a sample" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-rows", SAMPLE_ROWS);
}

async function visitOnce(page) {
  await page.goto("./");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

test("the one-file page works from disk in Chromium, in a worker, with no request", async ({
  page,
  context,
}) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await page.goto(ONE_FILE);
  await trySample(page);
  expect(page.workers()).not.toHaveLength(0);

  await pick(page, fixture("mysql84-values-zstd.binlog"));
  await expect(page.locator("html")).toHaveAttribute("data-rows", ZSTD_ROWS);
  await showView(page, "Tables");
  expect(requests.filter((url) => leavesThePage(url))).toEqual([]);
});

servedTest("the one-file page works from disk in Firefox, with no request", async () => {
  servedTest.slow();
  const browser = await puppeteer.launch(firefoxOptions());
  try {
    const page = await browser.newPage();
    const requests = [];
    const errors = [];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(ONE_FILE);
    await page.locator("::-p-text(Try a sample)").click();
    await page.waitForSelector(`html[data-state=done][data-rows="${SAMPLE_ROWS}"] canvas`);

    await (await page.$("input[type=file]")).uploadFile(fixture("mysql84-values-zstd.binlog"));
    await page.waitForSelector(`html[data-state=done][data-rows="${ZSTD_ROWS}"]`);
    expect(requests.filter((url) => leavesThePage(url))).toEqual([]);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});

test("the site works under a sub-path, and after its server has stopped", async ({ page, context, site }) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await visitOnce(page);
  site.stop();

  await page.goto(`${site.url}index.html`);
  await trySample(page);
  await page.goto(site.url);
  await pick(page, fixture("mysql84-values-zstd.binlog"));
  await expectState(page, "done");
  expect(requests.filter((url) => leavesThePage(url) && !url.startsWith(site.url))).toEqual([]);
});

test("the site can be installed", async ({ page, context }) => {
  await visitOnce(page);
  const devtools = await context.newCDPSession(page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(JSON.parse(data)).toMatchObject({ display: "standalone", start_url: "./" });
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});

test("a new version is offered, and taken only when asked for", async ({ page, site }) => {
  await visitOnce(page);
  const offer = page.getByRole("button", { name: "Update available" });
  await expect(offer).toBeHidden();

  const built = (name) => readFileSync(join(DIST, name), "utf8");
  site.replaced.set("index.html", built("index.html").replace("<body>", "<body data-version=next>"));
  site.replaced.set("service-worker.js", built("service-worker.js").replace(/[0-9a-f]{64}/g, "next"));
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect(offer).toBeVisible();
  await expect(page.locator("body")).not.toHaveAttribute("data-version");

  await offer.click();
  await expect(page.locator("body")).toHaveAttribute("data-version", "next");
});

for (const form of ["site", "one-file page"]) {
  servedTest(`the policy of the ${form} keeps page and worker from another origin`, async ({ page }) => {
    const other = await serveSite();
    try {
      await page.goto(form === "site" ? "./" : ONE_FILE);
      await trySample(page);
      const send = (url) =>
        fetch(url, { mode: "no-cors" }).then(
          () => "sent",
          () => "refused",
        );
      expect(await page.evaluate(send, other.url)).toBe("refused");
      expect(await page.workers()[0].evaluate(send, other.url)).toBe("refused");
      expect(other.requests).toEqual([]);
    } finally {
      other.stop();
    }
  });
}
