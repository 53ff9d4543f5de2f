import { readFileSync } from "node:fs";
import { type Page, expect } from "@playwright/test";
import { SAMPLE, answersOf, card, figure, openLog, panel, saved, settle, showView, test } from "./page.ts";

const { pricesBefore, pricesAtEnd } = answersOf<Record<string, Record<string, string>>>("sample");
const ids = Object.keys(pricesAtEnd);
const [zeroed, repriced] = [
  ids.filter((id) => pricesAtEnd[id] === "0.00"),
  ids.filter((id) => pricesAtEnd[id] !== "0.00"),
];

async function takeBackFinding(page: Page) {
  await openLog(page, SAMPLE);
  await card(page, "Findings")
    .locator(".notice", { hasText: "mass change" })
    .getByRole("link", { name: "Take this back" })
    .click();
  await expect(card(page, "The script")).toBeVisible();
}

async function restoredPrices(page: Page) {
  await settle(page);
  const script = readFileSync(await saved(page.getByRole("button", { name: "Download the repair" })), "utf8");
  return Object.fromEntries(
    [...script.matchAll(/SET `price` = (\S+) WHERE `id` = (\d+)/g)].map(([, price, id]) => [id, price]),
  );
}

const oldPrices = (chosen: string[]) => Object.fromEntries(chosen.map((id) => [id, pricesBefore[id]]));
const counts = (page: Page) =>
  card(page, "shop.products").getByRole("row", { name: "price" }).locator("td.number");

test("the sample's finding leads to a plan, with conflicts first, and to its script", async ({ page }) => {
  await takeBackFinding(page);
  await expect(card(page, "What this repair cannot know")).toContainText("The log ends at");
  await expect(counts(page)).toHaveText([zeroed.length, repriced.length, 0, 0].map(String));
  const id = repriced.at(-1) ?? "";
  await expect(
    page.getByRole("table", { name: "price kept" }).locator("tbody tr").first().locator("th, td"),
  ).toContainText([id, "price", pricesBefore[id], "0.00", pricesAtEnd[id], pricesAtEnd[id], "kept"]);
  await page.getByRole("button", { name: "price restored" }).click();
  await page.getByRole("button", { name: "Next rows" }).click();
  await expect(page.getByRole("table", { name: "price restored" }).locator("tbody th").first()).toHaveText(
    zeroed.at(-21) ?? "",
  );
  expect(await restoredPrices(page)).toEqual(oldPrices(zeroed));
});

test("a choice for a row or a column changes the script, and only the column's is in the address", async ({
  page,
}) => {
  await takeBackFinding(page);
  const [id = ""] = repriced;
  await page.getByLabel(`Choice for row ${id}`, { exact: true }).selectOption("overwrite");
  expect(await restoredPrices(page)).toEqual(oldPrices([...zeroed, id]));
  await page.getByLabel("Choice for price").selectOption("overwrite");
  expect(await restoredPrices(page)).toEqual(oldPrices(ids));
  expect(new URL(page.url()).hash).toMatch(
    /^#v=1&log=[^&]+&logId=[^&]+&view=repair&mistake=\d+&repair.overwrite=shop.products.price$/,
  );
});

test("the undo of the same transaction counts the later changes, and points to the repair", async ({
  page,
}) => {
  await takeBackFinding(page);
  const later = await figure(page.getByRole("main"), "Later changes to them").innerText();
  await page
    .getByRole("main")
    .getByRole("link", { name: /^Transaction #/ })
    .click();
  await panel(page).getByRole("button", { name: "Undo or export" }).click();
  await expect(page.getByRole("dialog")).toContainText(`${later} later changes touch the rows`);
  await page.getByRole("dialog").getByRole("link", { name: "Take this back" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("the filter and a search can be the mistake, and a link without its search repairs nothing", async ({
  page,
}) => {
  await openLog(page, SAMPLE, "#v=1&table=shop.stock&operation=update");
  await page.getByRole("region", { name: "Filter" }).getByRole("link", { name: "Take this back" }).click();
  await expect(figure(page.getByRole("main"), "Rows that it changed")).toHaveText("240");
  await showView(page, "Find a row");
  await page.getByLabel("Value", { exact: true }).fill("7");
  await page.getByLabel("Find by").selectOption("key");
  await page.getByRole("button", { name: "Search" }).click();
  await card(page, "Matching row changes").getByRole("link", { name: "Take this back" }).click();
  await expect(figure(page.getByRole("main"), "Rows that it changed")).toHaveText("1");

  const { hash } = new URL(page.url());
  await page.goto("about:blank");
  await openLog(page, SAMPLE, hash);
  await expect(page.getByRole("main")).toContainText("Choose the mistake");
});
