import { strictEqual } from "node:assert";
import { goProgram, javaCommand } from "../peers/build.ts";
import { execute } from "../servers/harness/index.ts";
import { benchFile } from "./files.ts";
import { benchProgram, secondsOf } from "./native.ts";
import { alternate, atLeast, seconds, table } from "./report.ts";
import type { Section } from "./section.ts";

/** A peer that takes longer, or needs more than 8 GB of Java heap, counts as failed. */
const MOST_SECONDS = 40;

/** Each counts a log's row changes, from its start as a process. */
export const peers: Section = async ({ browser, runs, files }) => {
  const [go, [java, ...flags]] = [goProgram(), javaCommand()];
  const commands: Record<string, [string, ...string[]]> = {
    Vitess: [go, "vitess"],
    "go-mysql": [go, "go-mysql"],
    "Debezium's client": [java, "-Xmx8g", ...flags, "CountWithDebezium"],
    canal: [java, "-Xmx8g", ...flags, "CountWithCanal"],
    mysql_common: [benchProgram("baseline")],
  };
  const row = table("File", "Page", ...Object.keys(commands), "Fastest / page");
  for (const name of files) {
    const path = await benchFile(name);
    // This first run also brings the file into the page cache.
    const { rows } = await browser.openInPage([path]);
    const failed = new Set<string>();
    const time = (peer: string, [program, ...args]: [string, ...string[]]) =>
      secondsOf(async () => {
        if (failed.has(peer)) return;
        const { status, stdout, stderr } = await execute(program, [...args, path], {
          timeout: 1000 * MOST_SECONDS,
        });
        if (status === 0)
          return strictEqual(Number(stdout), rows, `${peer} and the page count different rows`);
        failed.add(peer);
        console.error(
          `${peer} fails on ${name}: ${status === null || status === 143 ? "too slow" : stderr.slice(0, 400)}`,
        );
      });
    const contenders = Object.entries(commands).map(
      ([peer, command]) => [peer, () => time(peer, command)] as const,
    );
    const times: Record<string, number> = await alternate(runs, {
      page: async () => (await browser.openInPage([path])).seconds,
      ...Object.fromEntries(contenders),
    });
    const [page = NaN, ...others] = Object.entries(times).map(([peer, time]) =>
      failed.has(peer) ? Infinity : time,
    );
    const cells = others.map((time) => (time === Infinity ? "fails" : seconds(time)));
    row(name, seconds(page), ...cells, ...atLeast(Math.min(...others) / page, 1));
  }
};
