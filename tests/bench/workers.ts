import { commandPath } from "../servers/harness/index.ts";
import { benchFile } from "./files.ts";
import { timeProgram } from "./native.ts";
import { alternate, atLeast, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** One worker against two, in the browser and in the command. */
export const workers: Section = async ({ browser, runs }) => {
  const [compressed, bulk, command] = [await benchFile("oltp-zstd"), await benchFile("bulk"), commandPath()];
  const row = table("Work", "One worker", "Two workers", "Speed-up");
  const compare = async (work: string, measure: (workers: number) => Promise<number>) => {
    const { one, two } = await alternate(runs, { one: () => measure(1), two: () => measure(2) });
    row(work, seconds(one), seconds(two), ...atLeast(one / two, 1.4));
  };
  const inCommand = (workers: number, ...args: string[]) =>
    timeProgram(command, ...args, `--workers=${workers}`);

  await compare(
    "Open oltp-zstd in Chromium",
    async (workers) => (await browser.open([compressed], workers)).seconds,
  );
  await compare("The same in the command", (workers) => inCommand(workers, "summary", compressed));
  await compare(
    "Export the rows of bulk in Chromium",
    async (workers) => (await browser.export(bulk, { format: "rowsJson", workers })).seconds,
  );
  await compare("The same in the command, opening included", (workers) =>
    inCommand(workers, "rows", "--json", bulk),
  );
};
