/** Reads chunks of one file. The bytes that a read returns are valid until the next. */

import type { FileHandle } from "node:fs/promises";
import type { Bytes } from "../messages.ts";
import { nodeModule } from "../node.ts";
import { readSlice } from "../sources.ts";
import type { Buffers } from "./buffers.ts";

export interface Reader {
  read(offset: number, length: number): Promise<Bytes>;
  close(): Promise<void>;
}

/** A shorter read is a probe or a detail, and no run of reads follows it. */
const STREAM_FROM_BYTES = 256 << 10;

/** Streams into reused buffers, which is two to three times as fast as taking slices. */
export class BlobReader implements Reader {
  private stream: ReadableStreamBYOBReader | undefined;
  private offset = 0;
  private last: Bytes | undefined;

  constructor(
    private readonly blob: Blob,
    private readonly buffers: Buffers,
  ) {}

  async read(offset: number, length: number): Promise<Bytes> {
    if (offset !== this.offset) await this.close();
    if (length >= STREAM_FROM_BYTES) this.stream ??= this.streamFrom(offset);
    if (!this.stream) return readSlice(this.blob, offset, length);

    let { buffer } = this.buffers.take(length, this.last);
    let filled = 0;
    while (filled < length) {
      const room = new Uint8Array(buffer, filled, length - filled);
      const { value, done } = await this.stream.read(room, { min: room.length });
      if (!value) throw new DOMException("the stream was cancelled", "AbortError");
      buffer = value.buffer;
      filled += value.length;
      if (done) break;
    }
    this.offset = offset + filled;
    return (this.last = new Uint8Array(buffer, 0, filled));
  }

  private streamFrom(offset: number): ReadableStreamBYOBReader | undefined {
    try {
      return this.blob.slice(offset).stream().getReader({ mode: "byob" });
    } catch {
      // Safari's streams cannot read into a given buffer.
      return undefined;
    }
  }

  async close(): Promise<void> {
    const { stream } = this;
    this.stream = undefined;
    await stream?.cancel();
  }
}

export class PathReader implements Reader {
  private readonly file: Promise<FileHandle>;
  private last: Bytes | undefined;

  constructor(
    path: string,
    private readonly buffers: Buffers,
  ) {
    this.file = nodeModule("fs/promises").then((fs) => fs.open(path));
  }

  async read(offset: number, length: number): Promise<Bytes> {
    this.last = this.buffers.take(length, this.last);
    const { bytesRead } = await (await this.file).read(this.last, 0, length, offset);
    return this.last.subarray(0, bytesRead);
  }

  async close(): Promise<void> {
    await (await this.file.catch(() => undefined))?.close();
  }
}
