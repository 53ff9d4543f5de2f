import type { Progress, SchemaFit } from "binlogscope";
import { currentAddress, navigate } from "../address/navigation";
import { Store } from "../address/store";
import { forgetAnswers } from "../query/query";
import { summaryQuery } from "../query/summary";
import { identityOf, logIdOf, otherLogId } from "./identity";
import type { Given, Opened } from "./opened";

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

/** What came of the last files that were given to an open log, until the user dismisses it. */
export const outcome = new Store<{ title: string; fit?: SchemaFit; error?: unknown } | null>(null);

/** The files that wait for a key file or a passphrase, and the code of their refusal. */
export const locked = new Store<{ given: Given; code: string; needsPassphrase: boolean } | null>(null);

export function openedNow(): Opened | null {
  return session.value.state === "done" ? session.value.opened : null;
}

/** Draws every view anew, after the log has changed. */
export async function refresh({ log }: Opened, changes: Partial<Given> = {}): Promise<void> {
  forgetAnswers(log);
  const whole = await summaryQuery.ask(log, {});
  const [logId, before] = [await logIdOf(log, whole), openedNow()];
  if (before?.log !== log) return;
  const [opened, address] = [{ ...before, ...changes, whole, logId }, currentAddress()];
  // In a further file a stop position would choose more. The address then keeps its id, and the user is asked.
  const movesStop = address.has("stopPosition") && whole.files.length !== before.whole.files.length;
  if (otherLogId(address, before) === null && !movesStop) navigate(identityOf(opened), { replace: true });
  session.set({ state: "done", opened });
}
