/** Turns what callers give into files that the engine's worker can read. */

import { BinlogError, readFailure } from "./error.ts";
import type { Bytes, FileHandle } from "./messages.ts";
import { IN_NODE, nodeModule } from "./node.ts";

/** A File or Blob, bytes, or in Node the path of a file or folder. */
export type Source = Blob | ArrayBuffer | Uint8Array | string;

/** A dump's bytes, or its text. */
export type Schema = Blob | ArrayBuffer | Uint8Array | string;

export type OneOrMany<T> = T | Iterable<T>;

function listOf<T extends Source>(given: OneOrMany<T>): T[] {
  const isOne = typeof given === "string" || ArrayBuffer.isView(given) || !(Symbol.iterator in Object(given));
  return isOne ? [given as T] : [...(given as Iterable<T>)];
}

function blobOf(source: Source): Blob {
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

async function filesOf(source: Source, at: number): Promise<FileHandle[]> {
  if (typeof source === "string") {
    const found = IN_NODE ? filesAt(source) : Promise.reject(new Error("a browser needs a File, not a path"));
    return found.catch((thrown: unknown) => {
      throw new BinlogError({ ...readFailure(thrown), file: source });
    });
  }
  const blob: Blob & Partial<File> = blobOf(source);
  const name = blob.name || `log ${String(at + 1)}`;
  return [{ name, bytes: blob.size, incidental: Boolean(blob.webkitRelativePath), blob }];
}

export async function resolveFiles(sources: OneOrMany<Source>): Promise<FileHandle[]> {
  return (await Promise.all(listOf(sources).map(filesOf))).flat();
}

/** Node cannot send a file's Blob to a worker, so there Blobs stay behind and are read on request. */
export function sendable(files: FileHandle[]): FileHandle[] {
  return IN_NODE ? files.map((file) => ({ ...file, blob: undefined })) : files;
}

export async function readSlice(blob: Blob, offset: number, length: number): Promise<Bytes> {
  return new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
}

export function readDumps(schema: OneOrMany<Schema> = []): Promise<Bytes[]> {
  const read = (blob: Blob) =>
    readSlice(blob, 0, blob.size).catch((thrown: unknown) => {
      throw new BinlogError(readFailure(thrown));
    });
  return Promise.all(listOf(schema).map(blobOf).map(read));
}
