import { expect } from "@playwright/test";
import { SAMPLE, VIEWS, card, expectState, openLog, panel, settle, showView, test } from "./page.ts";

const MOST_STOPS = 200;

/** Presses Tab until the focus is on the target, and then these keys. */
async function use(page, target, ...keys) {
  await expect(target).toBeVisible();
  for (let left = MOST_STOPS; !(await target.evaluate((it) => it === document.activeElement)); left--) {
    expect(left).toBeGreaterThan(0);
    await page.keyboard.press("Tab");
  }
  for (const key of keys) await page.keyboard.press(key);
  await settle(page);
}

/** What can be clicked, but neither takes the focus nor lies in or around something that does. */
function forPointersAlone() {
  const focusable = "a[href], button, input, select, textarea, summary, [tabindex='0']";
  return [...document.querySelectorAll("body *")]
    .filter((it) => getComputedStyle(it).cursor === "pointer" && it.checkVisibility())
    .filter((it) => !it.closest(focusable) && !it.closest("tr, label, li")?.querySelector(focusable))
    .map((it) => it.outerHTML.slice(0, 120));
}

/** Whether the focus is marked and in the window; null once it has left the view. */
function focusShows() {
  const focused = document.activeElement;
  const it = document.getElementById(focused?.getAttribute("aria-activedescendant")) ?? focused;
  if (!it?.closest("main")) return null;
  const { top, bottom } = it.getBoundingClientRect();
  const shows = getComputedStyle(it).outlineStyle !== "none" && bottom > 0 && top < innerHeight;
  return shows || it.outerHTML.slice(0, 120);
}

test("in every view, all that can be clicked takes the focus, and shows it", async ({ page }) => {
  test.slow();
  await openLog(page, SAMPLE);
  for (const name of VIEWS) {
    await showView(page, name);
    expect([name, await page.evaluate(forPointersAlone)]).toEqual([name, []]);
    await page.getByRole("region", { name: "Filter" }).getByRole("button").focus();
    const stops = [];
    do await page.keyboard.press("Tab");
    while (stops.push(await page.evaluate(focusShows)) < MOST_STOPS && stops.at(-1) !== null);
    expect([name, ...new Set(stops)]).toEqual([name, true, null]);
  }
});

test("by keyboard alone, from the start page through a transaction and a search to the repair", async ({
  page,
}) => {
  const [link, button] = ["link", "button"].map(
    (role) => (name) => page.getByRole(role, { name, exact: true }).first(),
  );
  await page.goto("./");
  await use(page, button("Try a sample"), "Enter");
  await expectState(page, "done");

  await use(page, button("Filter"), "Enter");
  await expect(page.getByRole("dialog").locator(":focus")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(button("Filter")).toBeFocused();

  await use(page, link("Transactions"), "Enter");
  await use(page, page.locator(".list"), "ArrowDown", "ArrowDown", "Enter");
  await expect(panel(page)).toContainText("CREATE TABLE");
  await page.keyboard.press("Escape");
  await expect(page.locator(".list")).toBeFocused();

  await use(page, link("Find a row"), "Enter");
  await use(page, page.getByLabel("Value", { exact: true }), ..."customer7@example.com", "Enter");
  await expect(card(page, "Matching row changes")).toContainText("shop.customers");

  await use(page, link("Overview"), "Enter");
  await use(page, page.getByRole("link", { name: "Take this back" }).first(), "Enter");
  // The link has gone with its view, and the focus must not go with it.
  await expect(page.getByRole("main")).toBeFocused();
  const download = page.waitForEvent("download");
  await use(page, button("Download the repair"), "Enter");
  expect((await download).suggestedFilename()).toMatch(/repair\.sql$/);
});
