/**
 * Browsers run code unoptimized until it has proved hot, and load a font when it is first shown. Together that
 * doubles the time of opening 170 MB. So while the user looks for a file, the page opens a log of its own and
 * lays out its overview, unseen. All workers share the optimized wasm.
 */

import type { Log } from "binlogscope";
import { render } from "preact";
import { askOverview } from "../overview/queries";
import { summaryQuery } from "../query/summary";
import { Workspace } from "../shell/workspace";
import { openLog, warmEngine } from "./engine";
import { OpenedContext } from "./opened";
import rehearsalUrl from "./rehearsal.binlog?url";

const MAGIC_BYTES = 4;
/** 18 MB: enough for the pool of workers, and for the queries that pass once over the transactions. */
const REPEATS = 3200;

async function repeatedLog(): Promise<File> {
  const bytes = new Uint8Array(await (await fetch(rehearsalUrl)).arrayBuffer());
  const events = bytes.subarray(MAGIC_BYTES);
  const log = new Uint8Array(MAGIC_BYTES + REPEATS * events.length);
  log.set(bytes);
  for (let repeat = 1; repeat < REPEATS; repeat++) log.set(events, MAGIC_BYTES + repeat * events.length);
  return new File([log], "rehearsal");
}

async function layOutOverview(log: Log, file: File, signal: AbortSignal): Promise<void> {
  const [whole] = await Promise.all([summaryQuery.ask(log, {}), askOverview(log, new URLSearchParams())]);
  // An address may name another view, which would start work of its own.
  if (signal.aborted || location.hash !== "") return;
  const stage = document.body.appendChild(document.createElement("div"));
  stage.className = "backstage";
  const opened = { log, whole, files: [file], dumps: [], bytes: file.size, micros: 0 };
  render(
    <OpenedContext.Provider value={opened}>
      <Workspace />
    </OpenedContext.Provider>,
    stage,
  );
  // uPlot draws in a microtask. All of this is gone before the next frame.
  await Promise.resolve();
  render(null, stage);
  stage.remove();
}

/** `signal` ends it once there is a real log to read. */
export async function rehearse(signal: AbortSignal): Promise<void> {
  let log: Log | undefined;
  try {
    const file = await repeatedLog();
    log = await openLog([file], { signal }).finally(() => signal.aborted || warmEngine());
    await layOutOverview(log, file, signal);
  } finally {
    await log?.close();
  }
}
