/** Ties the address to the log that its filter and its choices are about. */

import type { Log, Summary } from "binlogscope";
import type { Changes } from "../address/fragment";
import { currentAddress, navigate } from "../address/navigation";
import { pasted } from "../explain/pasted";
import { NO_FILTER } from "../filter/address";
import { NO_CHOICES, forgetRowChoices } from "../repair/choices";
import { sought } from "../rows/search-state";
import { describeFiles } from "./files";
import type { Opened } from "./opened";

/** Takes out of an address all that would mean something else in another log. */
export const NOTHING_OF_A_LOG: Changes = {
  ...NO_FILTER,
  ...NO_CHOICES,
  log: null,
  logId: null,
  transaction: null,
  row: null,
  mistake: null,
  "reorder.eviction": null,
  "recovery.before": null,
  "recovery.executed": null,
};

/** By its last transaction's number, position and time, and its number of files. Names and compression play no part. */
export async function logIdOf(log: Log, whole: Summary, count = whole.transactions): Promise<string> {
  const [last] = (await log.list({ start: Math.max(0, count - 1), count: 1 })).transactions;
  const parts = [count, last?.offset ?? 0, last?.time ?? 0, whole.files.length];
  return parts.map((part) => part.toString(36)).join("-");
}

/** Whether the log is the one of this id, or has grown from it. A stop position is one in the last file. */
export async function fitsLog(log: Log, whole: Summary, logId: string, hasStop: boolean): Promise<boolean> {
  const count = parseInt(logId, 36);
  if (!(count > 0 && count <= whole.transactions)) return false;
  const compared = (id: string) => (hasStop ? id : id.replace(/-\w+$/, ""));
  return compared(await logIdOf(log, whole, count)) === compared(logId);
}

export function identityOf({ whole, logId }: Opened): { log: string; logId: string } {
  return { log: describeFiles(whole.files), logId };
}

/** The id in an address that says something about its log, if it is not that of the open one. */
export function otherLogId(address: URLSearchParams, { logId }: Opened): string | null {
  const isAboutOne = Object.keys(NOTHING_OF_A_LOG).some(
    (name) => !name.startsWith("log") && address.has(name),
  );
  return isAboutOne && address.get("logId") !== logId ? address.get("logId") : null;
}

/** Forgets what was asked of a log. A link that is for another log stays. */
export function leaveLog(opened: Opened): void {
  sought.set(null);
  pasted.set("");
  forgetRowChoices();
  if (otherLogId(currentAddress(), opened) === null)
    navigate({ ...NOTHING_OF_A_LOG, view: null, "reorder.workload": null }, { replace: true });
}
