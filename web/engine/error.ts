import type { Action, Failure } from "./generated/types.ts";

/** Why a log could not be opened, or a call failed. */
export class BinlogError extends Error {
  override readonly name = "BinlogError";
  /** Never changes between releases. docs/errors.md lists them. */
  readonly code: string;
  /** What to do next. */
  readonly remedy: string;
  /** What the remedy asks for, if a program can offer it. */
  readonly action: Action | null;
  readonly file: string | null;
  /** The byte where the fault is, if it has a place. */
  readonly offset: number | null;

  constructor({ code, message, remedy, action, file, offset }: Failure) {
    super(message);
    this.code = code;
    this.remedy = remedy;
    this.action = action ?? null;
    this.file = file;
    this.offset = offset;
  }
}

export function failure(code: string, message: string, remedy: string): Failure {
  return { code, message, remedy, file: null, offset: null };
}

export function isFailure(thrown: unknown): thrown is Failure {
  return typeof thrown === "object" && thrown !== null && "code" in thrown && "remedy" in thrown;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** What killed a worker. Rust's panics carry their own message, so a bare trap is a failed allocation. */
export function deathOf(message: string): Failure {
  return /unreachable|out of memory|allocation failed|could not allocate/i.test(message) &&
    !message.includes("panicked")
    ? failure(
        "outOfMemory",
        "the log needs more memory than WebAssembly can have here",
        "Use the binlogscope command, which can use all of the machine's memory.",
      )
    : failure("workerDied", `a worker stopped: ${message}`, "Open the log again. If it recurs, report it.");
}

export function readFailure(thrown: unknown): Failure {
  // Browsers refuse to read a picked file once it has been written to. Chromium's streams hide why.
  const changed = thrown instanceof Error && /NotReadable|Abort|TypeError/.test(thrown.name);
  return changed
    ? failure(
        "fileChanged",
        "the file changed while it was being read",
        "Copy the active binlog first, and open the copy.",
      )
    : failure(
        "unreadable",
        `the file cannot be read: ${messageOf(thrown)}`,
        "Check that the file exists and that you may read it.",
      );
}
