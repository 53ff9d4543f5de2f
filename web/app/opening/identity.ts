/** Ties the address to the log that its filter and its choices are about. */

import type { Summary } from "binlogscope";
import type { Changes } from "../address/fragment";
import { currentAddress, navigate } from "../address/navigation";
import { pasted } from "../explain/pasted";
import { NO_FILTER } from "../filter/address";
import { NO_CHOICES, forgetRowChoices } from "../repair/choices";
import { sought } from "../rows/search-state";
import { describeFiles } from "./files";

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

/** A renamed, compressed or longer copy has the same id. */
export function identityOf({ files, startTime }: Summary): { log: string; logId: string } {
  const parts = [files[0]?.serverId ?? 0, startTime ?? 0, files.length];
  return { log: describeFiles(files), logId: parts.map((part) => part.toString(36)).join("-") };
}

export function isForAnotherLog(address: URLSearchParams, whole: Summary): boolean {
  const isAboutOne = Object.keys(NOTHING_OF_A_LOG).some(
    (name) => !name.startsWith("log") && address.has(name),
  );
  return isAboutOne && address.has("logId") && address.get("logId") !== identityOf(whole).logId;
}

/** Forgets what was asked of a log. A link that is for another log stays. */
export function leaveLog(whole: Summary): void {
  sought.set(null);
  pasted.set("");
  forgetRowChoices();
  if (!isForAnotherLog(currentAddress(), whole))
    navigate({ ...NOTHING_OF_A_LOG, view: null, "reorder.workload": null }, { replace: true });
}
