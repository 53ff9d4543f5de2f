/**
 * Browsers run wasm unoptimized until it has proved hot, and then optimize it on the cores that reading needs.
 * That is a quarter of the work of opening 170 MB. So while the user looks for a file, the page reads a log of
 * its own: all workers share the optimized code.
 */

import { askOverview } from "../overview/queries";
import { openLog, warmEngine } from "./engine";
import rehearsalUrl from "./rehearsal.binlog?url";

const MAGIC_BYTES = 4;
/** About 10 MB: enough for the pool of workers, and for the code that runs once per transaction. */
const REPEATS = 1600;

async function repeatedLog(): Promise<File> {
  const bytes = new Uint8Array(await (await fetch(rehearsalUrl)).arrayBuffer());
  const events = bytes.subarray(MAGIC_BYTES);
  const log = new Uint8Array(MAGIC_BYTES + REPEATS * events.length);
  log.set(bytes);
  for (let repeat = 1; repeat < REPEATS; repeat++) log.set(events, MAGIC_BYTES + repeat * events.length);
  return new File([log], "rehearsal");
}

/** `signal` ends it once there is a real log to read. A failure here will recur there, and be shown then. */
export async function rehearse(signal: AbortSignal): Promise<void> {
  const log = await repeatedLog()
    .then((file) => openLog([file], { signal }))
    .catch(() => undefined);
  if (!signal.aborted) warmEngine();
  if (!log) return;
  await askOverview(log, new URLSearchParams());
  await log.close();
}
