import type * as Engine from "binlogscope";
import { ok } from "node:assert";
import { openAsBlob } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { benchFile } from "./files.ts";
import { atMost, table } from "./report.ts";
import type { Section } from "./section.ts";

const PACKAGE = new URL("../../lib/index.js", import.meta.url).href;
const ABORT_AFTER_READS = 20;

/** In Node the engine asks the calling thread for each chunk of a Blob, so here its reads can be counted. */
async function watchedBlob(path: string) {
  const blob = await openAsBlob(path);
  const slice = blob.slice.bind(blob);
  let onRead = () => {};
  blob.slice = (...range) => {
    onRead();
    return slice(...range);
  };

  /** Aborts `work` in the middle of the file, and counts the chunks that it still reads. */
  async function readsAfterAbort(work: (signal: AbortSignal) => Promise<unknown>): Promise<number> {
    const controller = new AbortController();
    let reads = 0;
    let lateReads = 0;
    onRead = () => {
      if (controller.signal.aborted) lateReads += 1;
      if (++reads === ABORT_AFTER_READS) setTimeout(() => controller.abort());
    };
    await work(controller.signal).catch((error: unknown) =>
      ok(error === controller.signal.reason, error as Error),
    );
    ok(controller.signal.aborted, "The work ended before it could be cancelled");
    await sleep(1000);
    return lateReads;
  }
  return { blob, readsAfterAbort };
}

export const cancel: Section = async () => {
  const engine: typeof Engine = await import(PACKAGE);
  const { blob, readsAfterAbort } = await watchedBlob(await benchFile("oltp"));
  const log = await engine.open(blob);
  const cases: Record<string, (signal: AbortSignal) => Promise<unknown>> = {
    Opening: (signal) => engine.open(blob, { signal }),
    "A reorder buffer run": (signal) => log.reorder({}, { signal }),
    "An export": (signal) => log.export({ format: "rowsJson" }, { signal }).pipeTo(new WritableStream()),
  };
  const row = table("Cancelled", "Chunks read after the abort");
  for (const [name, work] of Object.entries(cases)) row(name, ...atMost(await readsAfterAbort(work), 1, ""));
  await log.close();
};
