/** Turns what callers give into files that the engine's worker can read. */

import { kindOf, refuse } from "./check.ts";
import { BinlogError, readFailure } from "./error.ts";
import type { Bytes, FileHandle } from "./messages.ts";
import { IN_NODE, nodeModule } from "./node.ts";

/** A File or Blob, bytes, or in Node the path of a file or folder. */
export type Source = Blob | ArrayBuffer | Uint8Array | string;

/** A dump's bytes, or its text. */
export type Schema = Blob | ArrayBuffer | Uint8Array | string;

export type OneOrMany<T> = T | Iterable<T>;

const A_FILE = "a File, a Blob, bytes, or in Node a path";
const SOURCE_KINDS = ["String", "File", "Blob", "ArrayBuffer"];
const isSource = (given: unknown) => ArrayBuffer.isView(given) || SOURCE_KINDS.includes(kindOf(given));

function listOf(given: unknown, name: string, expected: string): Source[] {
  const all =
    isSource(given) || !(Symbol.iterator in Object(given)) ? [given] : [...(given as Iterable<unknown>)];
  return all.map((one) => (isSource(one) ? (one as Source) : refuse(name, one, expected)));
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

export async function resolveFiles(sources: OneOrMany<Source>): Promise<FileHandle[]> {
  return (await Promise.all(listOf(sources, "a file", A_FILE).map(filesOf))).flat();
}

/** Node cannot send a file's Blob to a worker, so there Blobs stay behind and are read on request. */
export function sendable(files: FileHandle[]): FileHandle[] {
  return IN_NODE ? files.map((file) => ({ ...file, blob: undefined })) : files;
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
    dump: true,
  }));
}
