import type { Log, Summary } from "binlogscope";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export interface Opened {
  log: Log;
  /** The summary with no filter. */
  whole: Summary;
  /** None, when only the reorder buffer's scenario or a trace is wanted. */
  files: File[];
  dumps: File[];
  /** The size of the picked files, and how long they took to read. */
  bytes: number;
  micros: number;
}

export const OpenedContext = createContext<Opened | null>(null);

export function useOpened(): Opened {
  const opened = useContext(OpenedContext);
  if (!opened) throw new Error("A view was rendered with no log open");
  return opened;
}
