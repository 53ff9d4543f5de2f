/** What the caller's thread, the engine's worker and its helpers say to each other. */

import type { Requests } from "./generated/registry.ts";
import type { Failure, Preview, SchemaTime } from "./generated/types.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file as the engine's worker reaches it. With neither a Blob nor a path, it asks the caller for the bytes. */
export interface FileHandle {
  name: string;
  bytes: number;
  incidental: boolean;
  /** What it is given as, if not as a log. */
  role?: "dump" | "keyring" | "passphrase";
  blob?: Blob;
  path?: string;
  /** These stay with the caller, who reads from the handle once the file has changed and its Blob is void. */
  handle?: FileSystemFileHandle;
  folder?: FileSystemDirectoryHandle;
}

export interface Progress {
  /** In bytes while opening; otherwise in the call's own units. */
  done: number;
  total: number;
  /** What is known so far: set a few times a second while opening. */
  preview: Preview | null;
}

export type Command =
  | { type: "open" | "setSchema"; schemaTime: SchemaTime | undefined }
  | { type: "extend" }
  | { type: "mapDatabase"; from: string; to: string }
  | { type: "ask"; name: keyof Requests; json: string; parquetWasm?: WebAssembly.Module };

export interface CallMessage {
  type: "call";
  id: number;
  command: Command;
  files: FileHandle[];
  workers: number | undefined;
  background?: boolean;
  wantsProgress: boolean;
}

/** A worker's first message makes it the engine, or with a port to the engine, a helper. */
export interface StartMessage {
  type: "start";
  wasm: WebAssembly.Module;
  cores: number;
  port?: MessagePort;
}

export type ToEngine =
  | CallMessage
  | { type: "cancel"; id: number }
  | { type: "consumed"; id: number; spare: ArrayBuffer | undefined }
  | { type: "bytes"; id: number; bytes: Bytes | Failure }
  | { type: "warm"; helpers: number };

export type FromEngine =
  | { type: "answer"; id: number; json: string | undefined; memory: number }
  | { type: "failed"; id: number; failure: Failure }
  | { type: "progress"; id: number; progress: Progress }
  | { type: "output"; id: number; bytes: Bytes }
  | { type: "read"; id: number; file: number; offset: number; length: number }
  | { type: "needHelper"; port: MessagePort };

/** A lane is one pipeline's use of one helper. */
export type ToHelper =
  | { type: "open"; lane: number; task: string; plan: Bytes; outputsAhead: number }
  | { type: "job"; lane: number; batch: Bytes; chunk: Bytes }
  | { type: "consumed"; lane: number; spare: ArrayBuffer | undefined }
  | { type: "close"; lane: number };

export interface FromHelper {
  lane: number;
  output: Bytes | Failure;
  /** The job's chunk, to read into again. */
  spare: ArrayBuffer | undefined;
  memory: number;
}

export interface Port<Sent> {
  postMessage(message: Sent, transfer?: Transferable[]): void;
}
