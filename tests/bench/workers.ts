import { commandPath } from "../servers/harness/index.ts";
import type { Stage } from "./browser.ts";
import { benchFile } from "./files.ts";
import { timeProgram } from "./native.ts";
import { alternate, atLeast, noTarget, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** Runs in the browser. */
async function timeOpening({ open }: Stage, workers: number): Promise<number> {
  return (await open(workers)).opening;
}

/** Runs in the browser. */
async function timeExport({ open, secondsOf, drain }: Stage, workers: number): Promise<number> {
  const { log } = await open(workers);
  return secondsOf(() => drain(log.export({ format: "rowsJson" }, { reuseBuffers: true })));
}

/** One worker against two in the browser, and for comparison the command's threads. */
export const workers: Section = async ({ browser, runs }) => {
  const [compressed, bulk, command] = [await benchFile("oltp-zstd"), await benchFile("bulk"), commandPath()];
  const row = table("Work", "One worker", "Two workers", "Speed-up");
  const compare = async (work: string, measure: (workers: number) => Promise<number>, target?: number) => {
    const { one, two } = await alternate(runs, { one: () => measure(1), two: () => measure(2) });
    row(work, seconds(one), seconds(two), ...(target ? atLeast(one / two, target) : noTarget(one / two)));
  };
  const inCommand = (workers: number, ...args: string[]) =>
    timeProgram(command, ...args, `--workers=${workers}`);

  await compare(
    "Open oltp-zstd in Chromium",
    (workers) => browser.withPackage([compressed], timeOpening, workers),
    1.4,
  );
  await compare("The same in the command", (workers) => inCommand(workers, "summary", compressed));
  await compare(
    "Export the rows of bulk in Chromium",
    (workers) => browser.withPackage([bulk], timeExport, workers),
    1.4,
  );
  await compare("The same in the command, opening included", (workers) =>
    inCommand(workers, "rows", "--json", bulk),
  );
};
