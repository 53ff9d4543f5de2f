import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { ROOT } from "../../scripts/programs.ts";
import { QUESTIONS, VIEW_NAMES } from "../../web/app/shell/views.ts";
import type { Answers } from "../record/answers.ts";
import { type Site, serveSite } from "./site.ts";

export const VIEWS = Object.values(VIEW_NAMES);
export const SAMPLE = join(ROOT, "web/app/sample.binlog");

export function fixture(name: string): string {
  return join(ROOT, "tests/fixtures", name);
}

/** What the server said of a fixture. */
export function answersOf<More>(name: string): Answers & More {
  return JSON.parse(readFileSync(fixture(`${name}.json`), "utf8")) as Answers & More;
}

export function totalRows({ transactions }: Answers): number {
  return transactions.reduce((sum, transaction) => sum + transaction.rows, 0);
}

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

/** Gives each test a server of its own for the built site. */
export const servedTest = base.extend<{ site: Site }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    site.stop();
  },
  baseURL: ({ site }, use) => use(site.url),
});

/** Also fails any test in which the page throws, logs an error or breaks its security policy. */
export const test = servedTest.extend({
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export async function expectState(page: Page, state: "idle" | "reading" | "done" | "failed"): Promise<void> {
  await expect(page.locator("html")).toHaveAttribute("data-state", state);
}

type Files = Parameters<Locator["setInputFiles"]>[0];

export async function pick(page: Page, files: Files): Promise<void> {
  await page.locator("input[type=file]").first().setInputFiles(files);
}

export async function openLog(page: Page, files: Files, fragment = ""): Promise<void> {
  await page.goto(`./${fragment}`);
  await pick(page, files);
  await expectState(page, "done");
}

export async function drop(page: Page, path: string): Promise<void> {
  const file = { name: basename(path), base64: readFileSync(path, "base64") };
  const dataTransfer = await page.evaluateHandle(({ name, base64 }) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    return transfer;
  }, file);
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
}

export async function settle(page: Page): Promise<void> {
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
}

export async function showView(page: Page, name: string): Promise<void> {
  const question = QUESTIONS.findIndex(({ views }) => views.some((view) => VIEW_NAMES[view] === name));
  const tab = page.getByRole("navigation", { name: "Questions" }).getByRole("link").nth(question);
  if ((await tab.getAttribute("aria-current")) === null) await tab.click();
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
  await expect(page.getByRole("main", { name })).toBeVisible();
  await settle(page);
}

export function card(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export function panel(page: Page): Locator {
  return page.getByRole("complementary");
}

/** The value of a labelled figure or fact. */
export function figure(within: Locator, label: string): Locator {
  return within.locator(`dt:text-is("${label}") + dd`);
}

export async function goTo(page: Page, target: string): Promise<void> {
  await page.getByLabel("GTID or position").fill(target);
  await page.getByRole("button", { name: "Go to" }).click();
}

export async function enter(field: Locator, text: string): Promise<void> {
  await field.fill(text);
  await field.press("Enter");
}

/** Presses a button that saves a file, and gives the file's path. */
export async function saved(button: Locator): Promise<string> {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  const path = base.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export const asFile = (name: string, contents: string | Uint8Array) => ({
  name,
  buffer: Buffer.from(contents),
  mimeType: "",
});
