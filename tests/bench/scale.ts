import type { Filter } from "binlogscope";
import { strictEqual } from "node:assert";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../scripts/programs.ts";
import type { Opened, Stage } from "./browser.ts";
import { BENCH_DIR, benchFile } from "./files.ts";
import { benchProgram } from "./native.ts";
import { alternate, atMost, figure, median, MIB, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** Runs `work` on this many files, each ten times oltp with fresh GTIDs and times. */
async function withRepeatedOltp(files: number, work: (paths: string[]) => Promise<void>): Promise<void> {
  const source = await benchFile("oltp");
  const folder = mkdtempSync(join(BENCH_DIR, "repeated-"));
  try {
    run(benchProgram("repeat"), [source, folder, String(files), "10"]);
    // Else the disk would still be catching up during the measurement.
    run("sync", []);
    await work(readdirSync(folder).map((name) => join(folder, name)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function judgeMemory({ memory, workers, transactions }: Opened): string[] {
  return atMost(memory / MIB, 64 * workers + (128 * transactions) / MIB, " MiB");
}

/** Ten times the input. */
export const scale: Section = ({ browser, runs }) =>
  withRepeatedOltp(1, async (paths) => {
    const oltp = await benchFile("oltp");
    const [small, large] = [await browser.open([oltp]), await browser.open(paths)];
    strictEqual(large.transactions, 10 * small.transactions);
    const { once, tenfold } = await alternate(runs, {
      once: async () => (await browser.openInPage([oltp])).seconds,
      tenfold: async () => (await browser.openInPage(paths)).seconds,
    });

    const row = table("Ten times oltp", "Measured", "Result");
    row(
      "Time in the page, against oltp",
      `${seconds(tenfold)} against ${seconds(once)}`,
      ...atMost(tenfold / once, 12),
    );
    row(
      "Wasm memory",
      `Workers: ${large.workers}. Transactions: ${figure(large.transactions)}`,
      ...judgeMemory(large),
    );
  });

/** Runs in the browser. No request is asked twice in a row, so that none is answered from a cache. */
async function query({ open, secondsOf }: Stage, runs: number) {
  const { log, opening: seconds } = await open();
  const { transactions, startTime, endTime, tables } = await log.summary();
  const [first, span] = [startTime ?? 0, (endTime ?? 0) - (startTime ?? 0)];
  const count = 100;

  /** All that the page's overview asks when the filter changes. */
  const overview = (filter: Filter) =>
    Promise.all([
      log.summary(filter),
      log.timeline({ filter, buckets: 480 }),
      log.sizes({ filter, buckets: 100 }),
      log.list({ filter, sort: "bytes", descending: true, count: 6 }),
      log.list({ filter, sort: "duration", descending: true, count: 6 }),
    ]);

  const requests: Record<string, (run: number) => Promise<unknown>> = {
    Sort: (run) => log.list({ sort: run % 2 ? "bytes" : "duration", descending: true, count }),
    "Scroll to the middle of a sort": (run) =>
      log.list({ sort: run % 2 ? "duration" : "bytes", start: Math.floor(transactions / 2), count }),
    "Filter the overview by table": (run) => overview({ tables: [tables[run % tables.length]?.name ?? ""] }),
    "Filter the overview by size": (run) => overview({ size: { metric: "bytes", min: 1000 + run } }),
    "Zoom the overview": (run) =>
      overview({
        startTime: Math.round(first + span / (run + 4)),
        stopTime: Math.round(first + span * 0.75),
      }),
  };
  const times: Record<string, number[]> = {};
  for (let run = 0; run < runs; run++) {
    for (const [name, request] of Object.entries(requests)) {
      (times[name] ??= []).push(await secondsOf(() => request(run)));
    }
  }
  const { memory, workers } = await log.profile();
  return { opened: { seconds, transactions, memory, workers }, times, middle: Math.round(first + span / 2) };
}

/** A hundred times oltp: 17 GB in ten files. */
export const tenMillion: Section = ({ browser, runs }) =>
  withRepeatedOltp(10, async (paths) => {
    const { opened, times, middle } = await browser.withPackage(paths, query, runs);
    const row = table(
      `${figure(opened.transactions)} transactions, opened in ${seconds(opened.seconds)}`,
      "Measured",
      "Result",
    );
    for (const [name, values] of Object.entries(times)) {
      row(
        name,
        seconds(median(values)),
        ...atMost((100 * median(values)) / opened.seconds, 0.5, "% of opening"),
      );
    }
    row(
      "Wasm memory",
      `${figure(opened.memory / opened.transactions)} bytes per transaction`,
      ...judgeMemory(opened),
    );

    const filters = [
      "table=sbtest1",
      "table=sbtest2",
      "minSize=1000",
      `startTime=${middle}`,
      `stopTime=${middle}`,
    ];
    const longTasks = await browser.longTasks(
      paths,
      filters.map((filter) => `#v=1&${filter}`),
    );
    for (const [name, tasks] of Object.entries(longTasks)) {
      const longest =
        tasks.length > 0 ? `the longest took ${figure(Math.max(...tasks))} ms` : "none over 50 ms";
      row(`Long tasks of the main thread while ${name}`, longest, ...atMost(tasks.length, 0, ""));
    }
  });
