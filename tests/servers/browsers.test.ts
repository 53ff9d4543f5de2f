/** The main jobs in each browser, from the site, from the site without its server, and from the one file. */

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { BROWSERS, openIn } from "../browser/drivers.ts";
import { DIST, serveSite } from "../browser/site.ts";
import { SAMPLE, serverAnswers } from "../engine/fixtures.ts";
import { binlogscope } from "./harness/index.ts";

const { transactions } = serverAnswers("sample");
const id = transactions.findLastIndex(({ rows }) => rows === 240);

/** Runs in the page. Takes what it offers as downloads. */
async function jobs(id) {
  const until = async (find) => {
    for (let tries = 0; tries < 600; tries++, await new Promise((resolve) => setTimeout(resolve, 50)))
      if (find()) return find();
    throw new Error(`Waited in vain for ${find} in: ${document.body.innerText}`);
  };
  const named = (name) =>
    [...document.querySelectorAll("button, a")].findLast((it) => it.textContent.trim() === name);
  const press = async (name) => (await until(() => named(name))).click();
  const blobs = [];
  URL.createObjectURL = (blob) => (blobs.push(blob), "#");
  const click = HTMLAnchorElement.prototype.click;
  HTMLAnchorElement.prototype.click = function () {
    if (!this.download) click.call(this);
  };
  const save = async (name) => {
    await press(name);
    await until(() => blobs.length);
    return blobs.pop().text();
  };
  await until(() => document.querySelector("canvas"));
  location.hash = `v=1&transaction=${id}`;
  const cell = (await until(() => document.querySelector("aside ins"))).textContent;
  await press("Undo or export");
  const undo = await save("Download");
  await press("Take this back");
  return { cell, undo, repair: await save("Download the repair") };
}

describe.each(Object.keys(BROWSERS))("%s", (name) => {
  test.each(["site", "offline site", "one file"])(
    "opens, shows rows, exports and repairs in the %s",
    async (form) => {
      const [driver, site] = [await BROWSERS[name](), await serveSite()];
      try {
        await driver.goto(
          form === "one file" ? pathToFileURL(join(DIST, "binlogscope.html")).href : site.url,
        );
        if (form === "offline site") {
          await driver.evaluate("navigator.serviceWorker.ready.then(() => true)");
          site.stop();
          await driver.goto(`${site.url}index.html`);
        }
        expect(await openIn(driver, SAMPLE)).toBe(transactions.reduce((sum, { rows }) => sum + rows, 0));
        const chosen = [SAMPLE, "--include-gtids", transactions[id].gtid];
        expect(await driver.evaluate(`(${jobs})(${id})`)).toEqual({
          cell: "0.00",
          undo: String(await binlogscope("sql", "--undo", ...chosen)),
          repair: String(await binlogscope("repair", ...chosen)),
        });
      } finally {
        site.stop();
        await driver.close();
      }
    },
  );
});
