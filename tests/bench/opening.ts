import { strictEqual } from "node:assert";
import { statSync } from "node:fs";
import { capture } from "../servers/harness/index.ts";
import { benchFile, type FileName } from "./files.ts";
import { buildFloor, measureFloor } from "./floor.ts";
import { benchProgram, secondsOf, timeMysqlbinlog } from "./native.ts";
import { atLeast, atMost, figure, medians, rounds, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** How many times faster than the baseline the page is to be. */
const TARGETS: Record<FileName, number> = {
  oltp: 3,
  "oltp-zstd": 2.5,
  bulk: 15,
  "bulk-zstd": 12,
  "giant-zstd": 3,
};

/** The page, from file picked to done, beside two native tools and the floor. */
export const opening: Section = async ({ browser, runs, files, skipMysqlbinlog }) => {
  const baseline = benchProgram("baseline");
  buildFloor();
  const row = table(
    "File",
    "MB (inflated)",
    "Page",
    "Baseline",
    "`mysqlbinlog -v`",
    "Floor",
    "Page / floor",
    "Range of the rounds",
    "Baseline / page",
  );

  for (const name of files) {
    const path = await benchFile(name);
    // This first run also brings the file into the page cache.
    const { inflatedBytes } = await measureFloor(browser, path);
    const hasText = !skipMysqlbinlog && name !== "giant-zstd";
    let rows = 0;
    const all = await rounds(runs, {
      baseline: () => secondsOf(async () => (rows = Number(await capture(baseline, [path])))),
      page: async () => {
        const run = await browser.openInPage([path]);
        strictEqual(run.rows, rows, `The page and the baseline count different rows in ${name}`);
        return run.seconds;
      },
      floor: async () => (await measureFloor(browser, path)).seconds,
      text: async () => (hasText ? timeMysqlbinlog(path) : NaN),
    });
    const time = medians(all);
    const ratios = all.map((round) => round.baseline / round.page);
    row(
      name,
      figure(statSync(path).size / 1e6) + (inflatedBytes > 0 ? ` (${figure(inflatedBytes / 1e6)})` : ""),
      seconds(time.page),
      seconds(time.baseline),
      hasText ? seconds(time.text) : "not run",
      seconds(time.floor),
      atMost(time.page / time.floor, 1.5).join(" "),
      `${figure(Math.min(...ratios))}x to ${figure(Math.max(...ratios))}x`,
      ...atLeast(time.baseline / time.page, TARGETS[name]),
    );
  }
};
