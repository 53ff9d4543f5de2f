import { expect } from "@playwright/test";
import axe from "axe-core";
import {
  VIEWS,
  SAMPLE,
  answersOf,
  enter,
  fixture,
  goTo,
  openLog,
  panel,
  pick,
  settle,
  showView,
  test,
} from "./page.ts";

/** Where the sample's `UPDATE products SET price = 0` is. */
const PRICE_UPDATE = answersOf("sample").transactions.findLast(({ rows }) => rows === 240).gtid;

async function check(page, state, within = "html") {
  await settle(page);
  const { violations } = await page.evaluate(
    (context) => window.axe.run(context, { resultTypes: ["violations"] }),
    within,
  );
  expect
    .soft(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      state,
    )
    .toEqual([]);
}

for (const colorScheme of ["light", "dark"]) {
  test.describe(`in ${colorScheme}, axe finds nothing`, () => {
    test.use({ colorScheme });
    test.slow();
    test.beforeEach(({ page }) => page.addInitScript(axe.source));

    test("in any view", async ({ page }) => {
      await openLog(page, SAMPLE, "#v=1&reorder.memory=65536&minSize=1");
      for (const name of VIEWS) {
        await showView(page, name);
        await check(page, name);
      }
    });

    test("on the first screen, in the panel and in dialogs", async ({ page }) => {
      await page.goto("./#v=1&view=transactions");
      await pick(page, fixture("unreadable/mysql80-encrypted.binlog"));
      await expect(page.getByRole("alert")).toBeVisible();
      await check(page, "first screen");

      await pick(page, SAMPLE);
      await goTo(page, PRICE_UPDATE);
      await expect(panel(page).locator("ins").first()).toBeVisible();
      await check(page, "rows", "aside");
      for (const name of ["update", "Undo or export", "Filter"]) {
        await page.getByRole("button", { name, exact: true }).first().click();
        await check(page, name, "dialog");
        await page.keyboard.press("Escape");
      }
      await panel(page).getByRole("button", { name: "Events" }).click();
      await panel(page).getByRole("listitem").getByRole("button").first().click();
      await check(page, "events", "aside");

      await panel(page).getByRole("link", { name: "Take this back" }).click();
      await check(page, "repair", "main");

      await showView(page, "Find a row");
      await enter(page.getByLabel("Value", { exact: true }), "customer7@example.com");
      await check(page, "search", "main");
      await page.getByLabel("Find by").selectOption("condition");
      await page.getByLabel("Count by").selectOption("email");
      await check(page, "counts", "main");
    });
  });
}
