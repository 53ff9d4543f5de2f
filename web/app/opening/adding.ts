/** Decides what given files are: a log, more of the open one, dumps for it, or the keys that it waits for. */

import { BinlogError, type SchemaTime } from "binlogscope";
import { plural } from "../format/numbers";
import { fetchSample } from "./engine";
import { type Picked, describeFiles, goOnFrom, sortFiles } from "./files";
import type { Opened } from "./opened";
import { fail, read } from "./session";
import { locked, openedNow, outcome, refresh } from "./state";

/** When the dumps were made, or which database of the log one of theirs stands for. */
interface Said {
  schemaTime?: SchemaTime;
  mapping?: [string, string];
}

let addingDumps = Promise.resolve();

/** One at a time, as each builds on the dumps before it. */
export function addDumps(added: File[], said: Said = {}): Promise<void> {
  const log = openedNow()?.log;
  return (addingDumps = addingDumps.then(async () => {
    const opened = openedNow();
    if (opened && opened.log === log) await setDumps(opened, added, said);
  }));
}

async function setDumps(opened: Opened, added: File[], said: Said): Promise<void> {
  const { log } = opened;
  const dumps = [...opened.dumps, ...added];
  const mappings = [...(opened.mappings ?? []), ...(said.mapping ? [said.mapping] : [])];
  const schemaTime = added.length > 0 ? undefined : (said.schemaTime ?? opened.schemaTime);
  const title = describeFiles(added.length > 0 ? added : dumps);
  try {
    await log.setSchema(dumps, { schemaTime });
    for (const [from, to] of mappings) await log.mapDatabase(from, to);
    if (openedNow()?.log !== log) return;
    // Some rows cannot even be counted without their table's definition.
    if (opened.whole.partial) return await read({ ...opened, dumps, schemaTime, mappings });
    await refresh(opened, { dumps, schemaTime, mappings });
    const fit = await log.schemaFit();
    if (openedNow()?.log === log)
      outcome.set({ title: schemaTime ? `${title}, as from ${schemaTime} the log` : title, fit });
  } catch (error) {
    if (openedNow()?.log === log) outcome.set({ title: `Could not use ${title}`, error });
  }
}

export async function addKeys(keys: File[]): Promise<void> {
  if (!locked.value) return;
  const { given, code } = locked.value;
  // A key file that lacks one log's key may have another's.
  await read({ ...given, keys: code === "missingKey" ? [...(given.keys ?? []), ...keys] : keys });
}

export async function addPassphrase(passphrase: string | Blob): Promise<void> {
  if (locked.value) await read({ ...locked.value.given, passphrase });
}

/** Whether the files have added to the log. */
async function extend(opened: Opened, added: File[]): Promise<boolean> {
  const title = describeFiles(added);
  outcome.set({ title: `Reading what ${title} adds…` });
  const growth = await opened.log.extend(added).catch(() => null);
  const isReplaced = ({ name }: File) => added.some((file) => file.name === name);
  const files = [...opened.files.filter((file) => !isReplaced(file)), ...added];
  if (openedNow()?.log !== opened.log) return true;
  if (!growth) return false;
  await refresh(opened, { files, handles: undefined });
  if (growth.transactions === 0 && openedNow()?.whole.files.length === opened.whole.files.length)
    return false;
  outcome.set({ title: `${title} adds ${plural(growth.transactions, "transaction")} to the log.` });
  return true;
}

/** With no files, it opens the views that need none. */
export async function openFiles({ files, handles }: Picked): Promise<void> {
  const { logs, dumps } = await sortFiles(files);
  const opened = openedNow();
  if (opened?.files.length) {
    if (logs.length === 0) return addDumps(dumps);
    if (dumps.length === 0 && goOnFrom(logs, opened.files) && (await extend(opened, logs))) return;
  }
  const waiting = locked.value;
  const takeAsKeys = (error: unknown) => {
    const [first] = files;
    if (!waiting || !first || !(error instanceof BinlogError) || error.code !== "notABinlog") return false;
    void (waiting.needsPassphrase ? addPassphrase(first) : addKeys(files));
    return true;
  };
  // Alone, an SQL file is a mistake that the engine can name, such as mysqlbinlog's output.
  const given = logs.length > 0 ? { files: logs, dumps } : { files, dumps: [] };
  await read({ ...given, handles: given.dumps.length === 0 ? handles : undefined }, takeAsKeys);
}

/** Opens files that are still being gathered, from a folder or the site. */
export async function openWhenFound(title: string, finding: Promise<Picked>): Promise<void> {
  try {
    const picked = await finding;
    if (picked.files.length === 0) throw new Error("There is no file in it");
    await openFiles(picked);
  } catch (error) {
    const isDismissed = error instanceof DOMException && error.name === "AbortError";
    if (!isDismissed) fail(title, error);
  }
}

export function openSample(): Promise<void> {
  return openWhenFound(
    "the sample",
    fetchSample().then((file) => ({ files: [file] })),
  );
}
