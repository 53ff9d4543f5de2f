/** A stack of blocks outside the worker's memory. */

import type { FileHandle } from "node:fs/promises";
import { failure, messageOf } from "../error.ts";
import type { Bytes } from "../messages.ts";
import { nodeModule } from "../node.ts";
import { readSlice } from "../sources.ts";

export interface Spill {
  push(block: Bytes): Promise<void>;
  pop(): Promise<Bytes | undefined>;
  close(): Promise<void>;
}

function noRoom(thrown: unknown): never {
  const remedy = "Free some disk space, narrow the filter, or use the binlogscope command.";
  throw failure("unwritable", `there is no room to work in: ${messageOf(thrown)}`, remedy);
}

/** Browsers move Blobs to disk once they pass a share of memory. */
class BlobSpill implements Spill {
  private blocks: Blob[] = [];

  async push(block: Bytes): Promise<void> {
    const blob = new Blob([block]);
    this.blocks.push(blob);
    // A read waits until the browser has taken the bytes over, and fails if it has no room for them.
    await readSlice(blob, 0, 1).catch(noRoom);
  }

  async pop(): Promise<Bytes | undefined> {
    const blob = this.blocks.pop();
    return blob && readSlice(blob, 0, blob.size).catch(noRoom);
  }

  close(): Promise<void> {
    this.blocks = [];
    return Promise.resolve();
  }
}

/** Node keeps Blobs in memory, so there it is a temporary file. */
class FileSpill implements Spill {
  private readonly file = FileSpill.create();
  private readonly lengths: number[] = [];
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

  async push(block: Bytes): Promise<void> {
    const { bytesWritten } = await this.file
      .then((file) => file.write(block, 0, block.length, this.end))
      .catch(noRoom);
    if (bytesWritten < block.length) noRoom("the disk is full");
    this.lengths.push(block.length);
    this.end += block.length;
  }

  async pop(): Promise<Bytes | undefined> {
    const length = this.lengths.pop();
    if (length === undefined) return undefined;
    this.end -= length;
    return (await (await this.file).read(new Uint8Array(length), 0, length, this.end)).buffer;
  }

  async close(): Promise<void> {
    await (await this.file).close();
  }
}

export function newSpill(): Spill {
  return typeof self === "undefined" ? new FileSpill() : new BlobSpill();
}
