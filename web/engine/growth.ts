/** Finds out what the files of an open log have become. */

import type { FileHandle } from "./messages.ts";
import { lookAgain, sibling } from "./sources.ts";

/** What an open log has gained. */
export interface Gain {
  /** The id of its first new transaction, for a filter of that name. */
  fromTransaction: number;
  transactions: number;
}

const NUMBERED = /^(.+\.)(\d{6,})$/;

function nextName(name: string): string | undefined {
  const [, stem, number] = NUMBERED.exec(name) ?? [];
  return stem && stem + String(Number(number) + 1).padStart(6, "0");
}

/** The files with their present lengths, and after them those that their server has gone on with. */
export async function grown(known: FileHandle[]): Promise<FileHandle[]> {
  const names = new Set(known.map(({ name }) => name));
  const mayGrow = ({ name, role, incidental }: FileHandle) =>
    !role && (NUMBERED.test(name) ? !names.has(nextName(name) ?? "") : !incidental);
  const later: FileHandle[] = [];
  // The next first: once it exists, the one before it has all its bytes.
  for (const last of known.filter(mayGrow)) {
    for (let file: FileHandle | undefined = last; (file = await sibling(file, nextName(file.name)));)
      later.push(file);
  }
  // A rotation of the master key rewrites the key file.
  const mayChange = (file: FileHandle) => mayGrow(file) || (later.length > 0 && !NUMBERED.test(file.name));
  return Promise.all([
    ...known.map(async (file) => (mayChange(file) ? lookAgain(file) : file)),
    ...later.map(lookAgain),
  ]);
}

/** Each given file takes the place of a log of its name, or comes after the others. */
export function merged(known: FileHandle[], given: FileHandle[]): FileHandle[] {
  const isCopy = (a: FileHandle, b: FileHandle) => !a.role && !b.role && a.name === b.name;
  const added = given.filter((file) => !known.some((other) => isCopy(file, other)));
  return [...known.map((file) => given.find((other) => isCopy(file, other)) ?? file), ...added];
}

export function sleep(millis: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, millis);
    signal?.addEventListener("abort", wake);
  });
}
