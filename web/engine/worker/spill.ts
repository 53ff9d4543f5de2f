/** Numbered blocks outside the worker's memory. */

import type { FileHandle } from "node:fs/promises";
import { failure, messageOf } from "../error.ts";
import type { Bytes } from "../messages.ts";
import { nodeModule } from "../node.ts";
import { readSlice } from "../sources.ts";

export interface Spill {
  put(block: Bytes): Promise<number>;
  take(number: number): Promise<Bytes>;
  close(): Promise<void>;
}

function noRoom(thrown: unknown): never {
  const remedy = "Free some disk space, narrow the filter, or use the binlogscope command.";
  throw failure("unwritable", `there is no room to work in: ${messageOf(thrown)}`, remedy);
}

/** Browsers move Blobs to disk once they pass a share of memory. */
class BlobSpill implements Spill {
  private blocks: Blob[] = [];

  async put(block: Bytes): Promise<number> {
    const blob = new Blob([block]);
    // A read waits until the browser has taken the bytes over, and fails if it has no room for them.
    await readSlice(blob, 0, 1).catch(noRoom);
    return this.blocks.push(blob) - 1;
  }

  take(number: number): Promise<Bytes> {
    const [blob = new Blob()] = this.blocks.splice(number, 1, new Blob());
    return readSlice(blob, 0, blob.size).catch(noRoom);
  }

  close(): Promise<void> {
    this.blocks = [];
    return Promise.resolve();
  }
}

/** Node keeps Blobs in memory, so there it is a temporary file. */
class FileSpill implements Spill {
  private readonly file = FileSpill.create();
  private readonly blocks: { start: number; length: number }[] = [];
  private end = 0;

  private static async create(): Promise<FileHandle> {
    const [fs, os, paths] = await Promise.all([
      nodeModule("fs/promises"),
      nodeModule("os"),
      nodeModule("path"),
    ]);
    const path = paths.join(os.tmpdir(), `binlogscope-${crypto.randomUUID()}`);
    const file = await fs.open(path, "wx+", 0o600);
    // Without a name it is gone however the worker ends.
    await fs.unlink(path);
    return file;
  }

  async put(block: Bytes): Promise<number> {
    const { bytesWritten } = await this.file
      .then((file) => file.write(block, 0, block.length, this.end))
      .catch(noRoom);
    if (bytesWritten < block.length) noRoom("the disk is full");
    this.end += block.length;
    return this.blocks.push({ start: this.end - block.length, length: block.length }) - 1;
  }

  async take(number: number): Promise<Bytes> {
    const { start = 0, length = 0 } = this.blocks[number] ?? {};
    return (await (await this.file).read(new Uint8Array(length), 0, length, start)).buffer;
  }

  async close(): Promise<void> {
    await (await this.file).close();
  }
}

export function newSpill(): Spill {
  return typeof self === "undefined" ? new FileSpill() : new BlobSpill();
}
