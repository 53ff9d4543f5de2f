import { strictEqual } from "node:assert";
import { chromium, type Browser, type JSHandle, type Page } from "@playwright/test";
import type * as Engine from "binlogscope";
import { setTimeout as sleep } from "node:timers/promises";
import { chromiumOptions } from "../../scripts/browsers.ts";
import { ROOT } from "../../scripts/programs.ts";
import { serve, type Served } from "../../scripts/serve.ts";

/** What a function that runs in the browser is handed. */
export interface Stage {
  engine: typeof Engine;
  files: File[];
  /** Opens the files, and gives the seconds that took. */
  open(workers?: number): Promise<{ log: Engine.Log; opening: number }>;
  secondsOf(work: () => Promise<unknown>): Promise<number>;
  /** Reads a stream to its end, and gives its length. */
  drain(stream: AsyncIterable<Uint8Array>): Promise<number>;
}

interface Cost {
  seconds: number;
  /** The peak wasm memory of all workers together, in bytes. */
  memory: number;
}

export interface Opened extends Cost {
  transactions: number;
  workers: number;
}

export interface Exported extends Cost {
  /** The seconds that opening took before. */
  opening: number;
}

/** Long enough for a view to be answered and drawn. */
const QUIET_MILLIS = 2000;

export interface PageRun {
  seconds: number;
  rows: number;
}

/** Runs in the page. Times it from the choice of a file until it says that it is done. */
function watchPage(): { run: Promise<PageRun> } {
  const html = document.documentElement;
  const run = new Promise<PageRun>((resolve, reject) => {
    let start = Infinity;
    addEventListener("input", () => (start = Math.min(start, performance.now())), { capture: true });
    new MutationObserver(() => {
      const seconds = (performance.now() - start) / 1000;
      if (html.dataset.state === "done") resolve({ seconds, rows: Number(html.dataset.rows) });
      if (html.dataset.state === "failed") reject(new Error(document.body.innerText));
    }).observe(html, { attributeFilter: ["data-state"] });
  });
  return { run };
}

/** Runs in the page. Gathers the milliseconds of each task of the main thread that takes over 50. */
function watchTasks(): number[] {
  const durations: number[] = [];
  new PerformanceObserver((tasks) =>
    durations.push(...tasks.getEntries().map((task) => task.duration)),
  ).observe({ type: "longtask" });
  return durations;
}

async function measureOpen({ open }: Stage): Promise<Opened> {
  const { log, opening: seconds } = await open();
  const { transactions, problems } = await log.summary();
  if (problems[0]) throw new Error(problems[0].message);
  const profile = await log.profile();
  return { seconds, transactions, memory: profile.memory, workers: profile.workers };
}

export interface ExportRun {
  format: Engine.ExportFormat;
  /** The text of a dump. */
  schema?: string;
  /** On unless given, as when the page saves a large export. */
  reuseBuffers?: boolean;
}

async function measureExport(
  { open, secondsOf, drain }: Stage,
  { format, schema, reuseBuffers = true }: ExportRun,
): Promise<Exported> {
  const { log, opening } = await open();
  if (schema) await log.setSchema(schema);
  const seconds = await secondsOf(() => drain(log.export({ format }, { reuseBuffers })));
  return { opening, seconds, memory: (await log.profile()).memory };
}

/** Chromium, with the built site and package. Every measurement gets a new tab with nothing cached. */
export class Chromium {
  private constructor(
    private readonly browser: Browser,
    private readonly checkout: Served,
  ) {}

  static async launch(): Promise<Chromium> {
    return new Chromium(await chromium.launch(chromiumOptions()), await serve(ROOT));
  }

  get version(): string {
    return this.browser.version();
  }

  /** Opens logs in the page, as a user does. */
  openInPage(paths: string[]): Promise<PageRun> {
    return this.#inTab("dist/index.html", async (page) => {
      const watcher = await page.evaluateHandle(watchPage);
      await page.locator("input[type=file]").first().setInputFiles(paths);
      return watcher.evaluate(({ run }) => run);
    });
  }

  /** The long tasks of the page while it opens these files, and then goes to each address. */
  longTasks(paths: string[], addresses: string[]): Promise<{ opening: number[]; filtering: number[] }> {
    return this.#inTab("dist/index.html", async (page) => {
      const [watcher, tasks] = [await page.evaluateHandle(watchPage), await page.evaluateHandle(watchTasks)];
      const taken = async () => {
        await page.waitForTimeout(QUIET_MILLIS);
        return tasks.evaluate((durations) => durations.splice(0));
      };
      await page.locator("input[type=file]").first().setInputFiles(paths);
      await watcher.evaluate(({ run }) => run);
      const [opening, filtering] = [await taken(), [] as number[]];
      for (const address of addresses) {
        await page.evaluate((hash) => (location.hash = hash), address);
        filtering.push(...(await taken()));
        // Only the findings go on, which read every row.
        strictEqual(await page.locator("[aria-busy=true]", { hasNotText: "further findings" }).count(), 0);
      }
      return { opening, filtering };
    });
  }

  /** Runs `work` in the browser, with the package and these files. It cannot see the variables around it. */
  withPackage<Result, Argument = undefined>(
    paths: string[],
    work: (stage: Stage, argument: Argument) => Promise<Result>,
    argument?: Argument,
  ): Promise<Result> {
    return this.#inTab("tests/bench/stage.html", async (page) => {
      await page.locator("input").setInputFiles(paths);
      const stage: JSHandle<Stage> = await page.evaluateHandle("makeStage()");
      return stage.evaluate(work as (stage: Stage, argument: unknown) => Promise<Result>, argument);
    });
  }

  /** The package's `open`, with no page around it. */
  open(paths: string[]): Promise<Opened> {
    return this.withPackage(paths, measureOpen);
  }

  /** Exports a log and throws the output away. The time is without opening; the memory is the peak of both. */
  export(path: string, run: ExportRun): Promise<Exported> {
    return this.withPackage([path], measureExport, run);
  }

  async close(): Promise<void> {
    await this.browser.close();
    await this.checkout.close();
  }

  async #inTab<Result>(path: string, work: (page: Page) => Promise<Result>): Promise<Result> {
    const page = await this.browser.newPage({ viewport: { width: 1440, height: 900 } });
    try {
      // tsx wraps named functions in this call, which then travels to the browser with them.
      await page.addInitScript("globalThis.__name = (target) => target");
      // A user's browser is already running. A new window of Chromium first loads pages of its own.
      await sleep(2000);
      await page.goto(this.checkout.url + path);
      return await work(page);
    } finally {
      await page.close();
    }
  }
}
