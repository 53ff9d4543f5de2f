import type { Chromium } from "./browser.ts";
import type { FileName } from "./files.ts";

export interface Setting {
  browser: Chromium;
  /** How often each time is taken. */
  runs: number;
  /** The logs to open, in the section that opens them all. */
  files: FileName[];
  /** Leaves out the slowest of the tools that opening is compared with. */
  skipMysqlbinlog: boolean;
}

/** A part of the benchmark, which prints one table. */
export type Section = (setting: Setting) => Promise<void>;
