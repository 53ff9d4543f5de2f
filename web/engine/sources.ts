/** Turns what callers give into files that the engine's worker can read. */

import { kindOf, refuse } from "./check.ts";
import { BinlogError, readFailure } from "./error.ts";
import type { Bytes, FileHandle } from "./messages.ts";
import { IN_NODE, nodeModule } from "./node.ts";

/** A browser's `FileSystemFileHandle` or `FileSystemDirectoryHandle`. */
export interface SourceHandle {
  readonly kind: "file" | "directory";
  readonly name: string;
}

/** A File or Blob, bytes, or in Node the path of a file or folder. */
export type Source = Blob | ArrayBuffer | Uint8Array | string;

type SourceOrHandle = Source | SourceHandle;

/** A dump's bytes, or its text. */
export type Schema = Blob | ArrayBuffer | Uint8Array | string;

export type OneOrMany<T> = T | Iterable<T>;

const A_FILE = "a File, a Blob, bytes, or in Node a path";
const SOURCE_KINDS = [
  "String",
  "File",
  "Blob",
  "ArrayBuffer",
  "FileSystemFileHandle",
  "FileSystemDirectoryHandle",
];

/** A browser refuses a read if the file has been written to since it was last looked at. */
const MOST_TRIES = 200;
const isSource = (given: unknown) => ArrayBuffer.isView(given) || SOURCE_KINDS.includes(kindOf(given));

function listOf(given: unknown, name: string, expected: string): SourceOrHandle[] {
  const all =
    isSource(given) || !(Symbol.iterator in Object(given)) ? [given] : [...(given as Iterable<unknown>)];
  return all.map((one) => (isSource(one) ? (one as SourceOrHandle) : refuse(name, one, expected)));
}

function blobOf(source: SourceOrHandle): Blob {
  if (kindOf(source).endsWith("Handle")) refuse("this file", source, "a File");
  return source instanceof Blob ? source : new Blob([source as BlobPart]);
}

async function filesAt(path: string): Promise<FileHandle[]> {
  const [fs, paths] = await Promise.all([nodeModule("fs/promises"), nodeModule("path")]);
  const handle = async (path: string, incidental: boolean): Promise<FileHandle[]> => {
    const stats = await fs.stat(path);
    return stats.isFile() ? [{ name: paths.basename(path), bytes: stats.size, incidental, path }] : [];
  };
  const folder = paths.resolve(path);
  if (!(await fs.stat(path)).isDirectory()) return handle(folder, false);
  const names = (await fs.readdir(folder)).sort();
  return (await Promise.all(names.map((name) => handle(paths.join(folder, name), true)))).flat();
}

async function fileOf(handle: FileSystemFileHandle, folder?: FileSystemDirectoryHandle): Promise<FileHandle> {
  const blob = await handle.getFile();
  return { name: handle.name, bytes: blob.size, incidental: folder !== undefined, blob, handle, folder };
}

async function filesIn(source: FileSystemFileHandle | FileSystemDirectoryHandle): Promise<FileHandle[]> {
  if (source.kind === "file") return [await fileOf(source)];
  const files: FileHandle[] = [];
  for await (const entry of source.values())
    if (entry.kind === "file") files.push(await fileOf(entry, source));
  return files;
}

/** The file with its present length. One that has gone, or that cannot be looked at again, stays as it was. */
export async function lookAgain(file: FileHandle): Promise<FileHandle> {
  const { path, handle } = file;
  const [now] = await (path ? filesAt(path) : handle ? filesIn(handle) : Promise.resolve([])).catch(() => []);
  return now ? { ...file, bytes: now.bytes, blob: now.blob } : file;
}

/** The file of this name in the same folder, if there is one. */
export async function sibling({ path, folder }: FileHandle, name?: string): Promise<FileHandle | undefined> {
  const find = async () => {
    if (name && folder) return fileOf(await folder.getFileHandle(name), folder);
    return name && path ? (await filesAt((await nodeModule("path")).join(path, "..", name)))[0] : undefined;
  };
  return find().catch(() => undefined);
}

async function filesOf(source: SourceOrHandle, at: number): Promise<FileHandle[]> {
  if (kindOf(source).endsWith("Handle")) {
    return filesIn(source as FileSystemFileHandle).catch((thrown: unknown) => {
      throw new BinlogError(readFailure(thrown));
    });
  }
  if (typeof source === "string") {
    if (/^[a-z][\w+.-]+:\/\//i.test(source))
      refuse("a file", source, `${A_FILE}. A URL has to be fetched first`);
    const found = IN_NODE ? filesAt(source) : Promise.reject(new Error("a browser needs a File, not a path"));
    return found.catch((thrown: unknown) => {
      throw new BinlogError({ ...readFailure(thrown), file: source });
    });
  }
  const blob: Blob & Partial<File> = blobOf(source);
  const name = blob.name || `log ${String(at + 1)}`;
  return [{ name, bytes: blob.size, incidental: Boolean(blob.webkitRelativePath), blob }];
}

export async function resolveFiles(sources: OneOrMany<SourceOrHandle>): Promise<FileHandle[]> {
  return (await Promise.all(listOf(sources, "a file", A_FILE).map(filesOf))).flat();
}

/** Node cannot send a file's Blob to a worker, so there Blobs stay behind and are read on request. */
export function sendable(files: FileHandle[]): FileHandle[] {
  return files.map(({ name, bytes, incidental, role, path, blob }) => {
    return {
      name,
      bytes,
      incidental,
      role,
      path,
      blob: IN_NODE ? undefined : blob,
    };
  });
}

export async function readFile(file: FileHandle | undefined, offset: number, length: number): Promise<Bytes> {
  const { handle, blob = new Blob() } = file ?? {};
  for (let tries = 1; ; tries++) {
    try {
      return await readSlice(handle ? await handle.getFile() : blob, offset, length);
    } catch (thrown) {
      if (!handle || tries === MOST_TRIES) throw thrown;
    }
  }
}

export async function readSlice(blob: Blob, offset: number, length: number): Promise<Bytes> {
  return new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
}

/** A File's name tells whether it is one of mydumper's. */
export async function resolveDumps(schema: OneOrMany<Schema>): Promise<FileHandle[]> {
  const blobs = listOf(schema, "schema", "the text of a dump, its bytes or a Blob").map(blobOf);
  const files = await resolveFiles(blobs);
  return files.map((file, at) => ({
    ...file,
    name: (blobs[at] as Partial<File>).name || "schema",
    role: "dump",
  }));
}

export async function resolveKeys(
  keyring: OneOrMany<SourceOrHandle> = [],
  passphrase?: string | Uint8Array | Blob,
): Promise<FileHandle[]> {
  const keys = (await resolveFiles(keyring)).map((file): FileHandle => ({
    ...file,
    name: file.name.replace(/^log \d+$/, "the key file"),
    role: "keyring",
  }));
  if (passphrase === undefined) return keys;
  const blob = blobOf(passphrase);
  return [...keys, { name: "the passphrase", bytes: blob.size, incidental: false, role: "passphrase", blob }];
}
