import { BinlogError, type Log, type Problem } from "binlogscope";
import { currentAddress } from "../address/navigation";
import { askOverview } from "../overview/queries";
import { summaryQuery } from "../query/summary";
import { openLog, warmEngine } from "./engine";
import { describeFiles } from "./files";
import { fitsLog, leaveLog, logIdOf } from "./identity";
import type { Given, Opened } from "./opened";
import { showReading } from "./progress";
import { locked, openedNow, outcome, session } from "./state";

let attempt = new AbortController();

/** The log that was open when the reading began. It stays until another has opened. */
let kept: Opened | null = null;

function stop(): void {
  attempt.abort();
  attempt = new AbortController();
  kept = openedNow() ?? kept;
  outcome.set(null);
}

function goBack(): boolean {
  const opened = kept;
  kept = null;
  if (opened) session.set({ state: "done", opened });
  return opened !== null;
}

export function fail(title: string, error: unknown): void {
  stop();
  if (goBack()) outcome.set({ title: `Could not open ${title}`, error });
  else session.set({ state: "failed", title, error });
}

export function cancelReading(): void {
  stop();
  if (!goBack()) closeSession();
}

export function closeSession(): void {
  stop();
  if (kept) leaveLog(kept);
  void kept?.log.close();
  kept = null;
  locked.set(null);
  session.set({ state: "idle" });
  warmEngine();
}

function noteLock(given: Given, refusals: Pick<Problem, "action" | "code">[]): boolean {
  const refusal = refusals.find(({ action }) => action === "addKeyring" || action === "addPassphrase");
  if (refusal) locked.set({ given, code: refusal.code, needsPassphrase: refusal.action === "addPassphrase" });
  return refusal !== undefined;
}

/** Opens a log in place of the open one. `orElse` may deal with a failure, and says if it has. */
export async function read(given: Given, orElse?: (error: unknown) => boolean): Promise<void> {
  stop();
  const { files, handles, dumps: schema, schemaTime, keys: keyring, passphrase: keyringPassphrase } = given;
  const [{ signal }, title] = [attempt, describeFiles(files)];
  const { onProgress, elapsed } = showReading(title, signal);
  let log: Log | undefined;
  try {
    log = await openLog(handles ?? files, {
      schema,
      schemaTime,
      keyring,
      keyringPassphrase,
      signal,
      onProgress,
    });
    for (const [from, to] of given.mappings ?? []) await log.mapDatabase(from, to);
    const micros = elapsed();
    const whole = await summaryQuery.ask(log, {});
    const logId = await logIdOf(log, whole);
    const isSame = kept && (await fitsLog(log, whole, kept.logId, currentAddress().has("stopPosition")));
    signal.throwIfAborted();
    if (kept && !isSame) leaveLog(kept);
    const [fit] = await Promise.all([
      schema.length > 0 ? log.schemaFit() : undefined,
      askOverview(log, currentAddress()),
    ]);
    signal.throwIfAborted();
    void kept?.log.close();
    kept = null;
    if (!noteLock(given, whole.problems)) locked.set(null);
    if (fit?.dumped === 0 && fit.tables > 0) outcome.set({ title: describeFiles(schema), fit });
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    session.set({ state: "done", opened: { ...given, log, whole, logId, bytes, micros } });
  } catch (error) {
    void log?.close();
    if (signal.aborted || orElse?.(error)) return;
    if (error instanceof BinlogError) noteLock(given, [error]);
    fail(title, error);
  }
}
