import { benchFile } from "./files.ts";
import type { Cost } from "./browser.ts";
import { alternate, atLeast, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** One worker against two, in the browser. */
export const workers: Section = async ({ browser, runs }) => {
  const [compressed, bulk] = [await benchFile("oltp-zstd"), await benchFile("bulk")];
  const row = table("Work", "One worker", "Two workers", "Speed-up");
  const compare = async (work: string, measure: (workers: number) => Promise<Cost>) => {
    const { one, two } = await alternate(runs, {
      one: async () => (await measure(1)).seconds,
      two: async () => (await measure(2)).seconds,
    });
    row(work, seconds(one), seconds(two), ...atLeast(one / two, 1.4));
  };
  await compare("Open oltp-zstd", (count) => browser.open([compressed], count));
  await compare("Export the rows of bulk", (count) => browser.export(bulk, "rowsJson", count));
};
