/** Chromium, stock Firefox and WebKitGTK behind one small interface. Playwright drives only its own builds of the last two. */

import { spawn } from "node:child_process";
import puppeteer, { type LaunchOptions } from "puppeteer-core";
import { chromiumOptions, firefoxOptions } from "../../scripts/browsers.ts";
import { debianProgram, isRoot } from "../../scripts/programs.ts";
import { waitUntil } from "../servers/harness/process.ts";
import { freePort } from "../servers/harness/replication.ts";

export interface Driver {
  /** The browser's processes descend from this one. */
  pid: number;
  goto(url: string): Promise<unknown>;
  /** Gives a file to the page's first file input. */
  pick(path: string): Promise<unknown>;
  /** The value of an expression in the page, awaited. */
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<unknown>;
}

async function byPuppeteer(options: LaunchOptions): Promise<Driver> {
  const browser = await puppeteer.launch(options);
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 900 });
  return {
    pid: browser.process()?.pid ?? 0,
    goto: (url) => page.goto(url),
    pick: async (path) => (await page.$("input"))?.uploadFile(path),
    evaluate: (expression) => page.evaluate(expression),
    close: () => browser.close(),
  };
}

async function webKit(): Promise<Driver> {
  debianProgram("xauth", "xauth");
  const [port, program] = [await freePort(), debianProgram("webkit2gtk-driver", "WebKitWebDriver")];
  const args = ["--auto-servernum", program, `--port=${port}`];
  const { pid = 0 } = spawn(debianProgram("xvfb", "xvfb-run"), args, { detached: true, stdio: "ignore" });
  const send = async (path: string, body?: object) => {
    const response = await fetch(
      `http://127.0.0.1:${port}${path}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = (await response.json()) as { value: Record<string, string> };
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  };
  const close = () => Promise.resolve(process.kill(-pid));
  try {
    await waitUntil("WebKit's driver answers", () => send("/status").then(Boolean, () => false));
    const { sessionId } = await send("/session", {
      capabilities: { alwaysMatch: { timeouts: { script: 300_000 } } },
    });
    const command = (path: string, body: object) => send(`/session/${sessionId}/${path}`, body);
    const pick = async (text: string) => {
      const [input] = Object.values(await command("element", { using: "css selector", value: "input" }));
      return command(`element/${input}/value`, { text });
    };
    const evaluate = (expression: string) =>
      command("execute/sync", { script: `return ${expression}`, args: [] });
    return { pid, goto: (url) => command("url", { url }), pick, evaluate, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export const BROWSERS: Record<string, () => Promise<Driver>> = {
  Chromium: () => {
    const { executablePath, args } = chromiumOptions();
    return byPuppeteer({ executablePath, args: [...args, ...(isRoot ? ["--no-sandbox"] : [])] });
  },
  Firefox: () => byPuppeteer(firefoxOptions()),
  WebKit: webKit,
};

/** Opens a log in the page, and gives its number of row changes. */
export async function openIn(driver: Driver, path: string): Promise<number> {
  await driver.pick(path);
  const state = () => driver.evaluate("document.documentElement.dataset.state");
  await waitUntil("the log is read", async () => /done|failed/.test(String(await state())));
  return Number(await driver.evaluate("document.documentElement.dataset.rows"));
}
