/** Numbered blocks outside the worker's memory. */

import { failure, messageOf } from "../error.ts";
import type { Bytes } from "../messages.ts";
import { nodeModule } from "../node.ts";
import { readSlice } from "../sources.ts";

function noRoom(thrown: unknown): never {
  const remedy = "Free some disk space, narrow the filter, or use the binlogscope command.";
  throw failure("unwritable", `there is no room to work in: ${messageOf(thrown)}`, remedy);
}

/** A file that only this spill uses. */
interface ScratchFile {
  write(bytes: Bytes, place: { at: number }): number;
  read(bytes: Bytes, place: { at: number }): number;
  remove(): Promise<void>;
}

const PREFIX = "binlogscope-spill-";

/** Up to here a browser's blocks stay in memory. */
const MOST_HELD_BYTES = 32 << 20;

/** Without a name it is gone however the worker ends. */
async function nodeFile(): Promise<ScratchFile> {
  const [fs, os, paths] = await Promise.all([nodeModule("fs"), nodeModule("os"), nodeModule("path")]);
  const folder = fs.mkdtempSync(paths.join(os.tmpdir(), PREFIX));
  const descriptor = fs.openSync(paths.join(folder, "blocks"), "wx+", 0o600);
  fs.rmSync(folder, { recursive: true });
  return {
    write: (bytes, { at }) => fs.writeSync(descriptor, bytes, 0, bytes.length, at),
    read: (bytes, { at }) => fs.readSync(descriptor, bytes, 0, bytes.length, at),
    remove: () => Promise.resolve(fs.closeSync(descriptor)),
  };
}

/** A worker that is ended in the middle of a call leaves its file behind. One that is in use cannot be removed. */
export async function removeStaleSpills(): Promise<void> {
  const folder = await navigator.storage.getDirectory();
  for await (const name of folder.keys())
    if (name.startsWith(PREFIX)) await folder.removeEntry(name).catch(() => undefined);
}

/** In the origin's private file system, which a page from disk or in a private window may lack. */
async function browserFile(): Promise<ScratchFile> {
  type Access = Omit<ScratchFile, "remove"> & { close(): void };
  const [folder, name] = [await navigator.storage.getDirectory(), PREFIX + crypto.randomUUID()];
  const handle = await folder.getFileHandle(name, { create: true });
  const access = await (
    handle as unknown as { createSyncAccessHandle(): Promise<Access> }
  ).createSyncAccessHandle();
  return {
    write: (bytes, place) => access.write(bytes, place),
    read: (bytes, place) => access.read(bytes, place),
    remove: () => (access.close(), folder.removeEntry(name)),
  };
}

/** Chromium moves Blobs to disk. In WebKit, the worker of a page from disk cannot read one at all. */
async function withoutFile(block: Bytes): Promise<Blob | Bytes> {
  const canRead = await readSlice(new Blob(["x"]), 0, 1).catch(() => false);
  if (!canRead) return block.slice();
  const blob = new Blob([block]);
  // A read waits until the browser has taken the bytes over, and fails if it has no room for them.
  await readSlice(blob, 0, 1);
  return blob;
}

export class Spill {
  private file: Promise<ScratchFile | undefined> | undefined;
  private blocks: (Blob | Bytes | { at: number; length: number })[] = [];
  private end = 0;

  async put(block: Bytes): Promise<number> {
    const place = { at: this.end, length: block.length };
    this.end += block.length;
    if (typeof self === "undefined") this.file ??= nodeFile();
    else if (this.end > MOST_HELD_BYTES) this.file ??= browserFile().catch(() => undefined);
    try {
      const file = await this.file;
      if (file && file.write(block, place) < block.length) throw new Error("the disk is full");
      const kept = file ? place : this.file ? await withoutFile(block) : block.slice();
      return this.blocks.push(kept) - 1;
    } catch (thrown) {
      return noRoom(thrown);
    }
  }

  async take(number: number): Promise<Bytes> {
    const [block = new Blob()] = this.blocks.splice(number, 1, new Blob());
    if (block instanceof Uint8Array) return block;
    if (block instanceof Blob) return readSlice(block, 0, block.size).catch(noRoom);
    const bytes = new Uint8Array(block.length);
    return (await this.file)?.read(bytes, block) === bytes.length ? bytes : noRoom("its file is cut short");
  }

  async close(): Promise<void> {
    this.blocks = [];
    await (await this.file)?.remove();
  }
}
