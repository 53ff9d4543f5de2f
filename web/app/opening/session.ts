import type { Log, Progress, SchemaTime } from "binlogscope";
import { currentAddress, navigate } from "../address/navigation";
import { Store } from "../address/store";
import { pasted } from "../explain/pasted";
import { NO_FILTER } from "../filter/address";
import { askOverview } from "../overview/queries";
import { forgetAnswers } from "../query/query";
import { summaryQuery } from "../query/summary";
import { NO_CHOICES, forgetRowChoices } from "../repair/choices";
import { sought } from "../rows/search-state";
import { fetchSample, openLog, warmEngine } from "./engine";
import { describeFiles, sortFiles } from "./files";
import type { Opened } from "./opened";

export interface Reading {
  state: "reading";
  title: string;
  progress: Progress | null;
  /** What the charts show, which may be older than the progress. */
  charted: Progress["preview"];
  micros: number;
}

export type Session =
  | { state: "idle" }
  | Reading
  | { state: "done"; opened: Opened }
  | { state: "failed"; title: string; error: unknown };

export const session = new Store<Session>({ state: "idle" });

/** What came of the last schema dump, until the user dismisses it. */
export const dumpOutcome = new Store<{ title: string; schemaTime?: SchemaTime; error?: unknown } | null>(
  null,
);

/** Drawing competes with reading for the cores, so a file that opens at once is not drawn twice. */
const AT_ONCE_MICROS = 800_000;
const REDRAW_MICROS = 500_000;
/** Charts cost far more to draw than figures, so they start later and change less often. */
const CHART_REDRAW_MICROS = 1_000_000;

let attempt = new AbortController();

function stop(): void {
  attempt.abort();
  attempt = new AbortController();
  if (session.value.state === "done") void session.value.opened.log.close();
}

/** A log's filter, selection and search would mean nothing in the next. An address that came with the page stays. */
function leaveLog(): void {
  dumpOutcome.set(null);
  sought.set(null);
  pasted.set("");
  forgetRowChoices();
  if (session.value.state !== "done") return;
  navigate(
    {
      ...NO_FILTER,
      ...NO_CHOICES,
      view: null,
      transaction: null,
      row: null,
      mistake: null,
      "reorder.workload": null,
      "recovery.before": null,
      "recovery.executed": null,
    },
    { replace: true },
  );
}

/** Cancels the reading, or closes the log. */
export function closeSession(): void {
  stop();
  leaveLog();
  session.set({ state: "idle" });
  warmEngine();
}

async function read(files: File[], dumps: File[], schemaTime?: SchemaTime): Promise<void> {
  stop();
  const { signal } = attempt;
  const title = describeFiles(files);
  const startedAt = performance.now();
  const elapsed = () => 1000 * (performance.now() - startedAt);

  let shown: Reading = { state: "reading", title, progress: null, charted: null, micros: 0 };
  let chartedAt = 0;
  let preview: Progress["preview"] = null;
  const onProgress = (progress: Progress) => {
    preview = progress.preview ?? preview;
    const opensAtOnce = (elapsed() * progress.total) / progress.done < AT_ONCE_MICROS;
    if (signal.aborted || opensAtOnce || elapsed() - shown.micros < REDRAW_MICROS) return;
    shown = { ...shown, progress: { ...progress, preview }, micros: elapsed() };
    if (shown.micros - chartedAt >= CHART_REDRAW_MICROS) [shown.charted, chartedAt] = [preview, shown.micros];
    session.set(shown);
  };
  session.set(shown);

  let log: Log | undefined;
  try {
    log = await openLog(files, { schema: dumps, schemaTime, signal, onProgress });
    const micros = elapsed();
    const [whole] = await Promise.all([summaryQuery.ask(log, {}), askOverview(log, currentAddress())]);
    signal.throwIfAborted();
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    session.set({ state: "done", opened: { log, whole, files, dumps, bytes, micros } });
  } catch (error) {
    void log?.close();
    if (!signal.aborted) session.set({ state: "failed", title, error });
  }
}

/** With no files, it only says when the dumps were made. */
export async function addDumps(added: File[], schemaTime?: SchemaTime): Promise<void> {
  if (session.value.state !== "done") return;
  const { opened } = session.value;
  const { log } = opened;
  const { signal } = attempt;
  const dumps = [...opened.dumps, ...added];
  const title = describeFiles(schemaTime ? dumps : added);
  try {
    await log.setSchema(dumps, { schemaTime });
    // Some rows cannot even be counted without their table's definition.
    if (opened.whole.partial) return await read(opened.files, dumps, schemaTime);
    forgetAnswers(log);
    const whole = await summaryQuery.ask(log, {});
    signal.throwIfAborted();
    session.set({ state: "done", opened: { ...opened, whole, dumps } });
    dumpOutcome.set({ title, schemaTime });
  } catch (error) {
    if (!signal.aborted) dumpOutcome.set({ title, error });
  }
}

/** Opens logs, or adds dumps to the open one. With no files, it opens the views that need none. */
export function openFiles(files: File[]): Promise<void> {
  const { logs, dumps } = sortFiles(files);
  const current = session.value;
  if (logs.length === 0 && current.state === "done" && current.opened.files.length > 0)
    return addDumps(dumps);
  leaveLog();
  // Alone, an SQL file is a mistake that the engine can name, such as mysqlbinlog's output.
  return logs.length > 0 ? read(logs, dumps) : read(files, []);
}

/** Opens files that are still being gathered, from a dropped folder or the site. */
export async function openWhenFound(title: string, finding: Promise<File[]>): Promise<void> {
  try {
    const files = await finding;
    if (files.length === 0) throw new Error("There is no file in it");
    await openFiles(files);
  } catch (error) {
    closeSession();
    session.set({ state: "failed", title, error });
  }
}

export function openSample(): Promise<void> {
  return openWhenFound("the sample", Promise.all([fetchSample()]));
}
