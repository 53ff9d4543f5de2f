import type { Log, SchemaTime, Summary } from "binlogscope";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What a log is opened from. Keys stay in this tab's memory, for reading it again. */
export interface Given {
  /** None, when only the reorder buffer's scenario or a trace is wanted. */
  files: File[];
  /** The same as handles, where the browser gives them. A log can be followed through these. */
  handles?: FileSystemHandle[];
  dumps: File[];
  schemaTime?: SchemaTime;
  /** Each is a database of the dumps, and the log's database that it stands for. */
  mappings?: [string, string][];
  keys?: File[];
  passphrase?: string | Blob;
}

export interface Opened extends Given {
  log: Log;
  /** The summary with no filter. */
  whole: Summary;
  /** What links to it carry. */
  logId: string;
  /** The size of the files at their opening, and how long they took to read. */
  bytes: number;
  micros: number;
}

export const OpenedContext = createContext<Opened | null>(null);

export function useOpened(): Opened {
  const opened = useContext(OpenedContext);
  if (!opened) throw new Error("A view was rendered with no log open");
  return opened;
}
