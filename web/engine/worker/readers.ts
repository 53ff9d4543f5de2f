/** Reads chunks of one file. The bytes that a read returns are valid until the next. */

import type { Bytes } from "../messages.ts";
import { IN_NODE, nodeModule } from "../node.ts";
import { readSlice } from "../sources.ts";
import type { Buffers } from "./buffers.ts";

export interface Reader {
  read(offset: number, length: number): Promise<Bytes>;
  close(): Promise<void>;
}

/** A shorter read is a probe or a detail, and no run of reads follows it. */
const STREAM_FROM_BYTES = 256 << 10;

/**
 * No stream is longer, as a browser may load all of its Blob at once. Chromium reads only a little ahead, and
 * would lose over a tenth of its speed to starting new streams.
 */
const STREAM_BYTES = !IN_NODE && navigator.userAgent.includes("Chrome/") ? 1 << 30 : 32 << 20;

/** A read may go back this far and keep its stream, as those of MariaDB's encrypted events do. */
const OVERLAP_BYTES = 128;

/** Some versions of WebKit cannot read into a given buffer, and load a Blob as soon as its stream is made. */
function streamsIntoBuffers(): boolean {
  try {
    return Boolean(new Blob().stream().getReader({ mode: "byob" }));
  } catch {
    return false;
  }
}

/** Streams into reused buffers, which is two to three times as fast as taking slices. */
export class BlobReader implements Reader {
  private stream: ReadableStreamBYOBReader | undefined;
  private readonly canStream = streamsIntoBuffers();
  private offset = 0;
  private end = 0;
  /** The bytes just before `offset`. */
  private behind = new Uint8Array();
  private last: Bytes | undefined;

  constructor(
    private readonly blob: Blob,
    private readonly buffers: Buffers,
  ) {}

  async read(offset: number, length: number): Promise<Bytes> {
    const back = this.offset - offset;
    const goesOn = back >= 0 && back <= Math.min(this.behind.length, length) && offset + length <= this.end;
    if (!goesOn) await this.close();
    const again = this.behind.subarray(this.stream ? this.behind.length - back : Infinity);
    if (length >= STREAM_FROM_BYTES && this.canStream && !this.stream) {
      this.end = offset + Math.max(length, STREAM_BYTES);
      this.stream = this.blob.slice(offset, this.end).stream().getReader({ mode: "byob" });
    }
    if (!this.stream) return readSlice(this.blob, offset, length);

    let { buffer } = this.buffers.take(length, this.last);
    new Uint8Array(buffer).set(again);
    let filled = again.length;
    while (filled < length) {
      const room = new Uint8Array(buffer, filled, length - filled);
      const { value, done } = await this.stream.read(room, { min: room.length });
      if (!value) throw new DOMException("the stream was cancelled", "AbortError");
      buffer = value.buffer;
      filled += value.length;
      if (done) break;
    }
    this.offset = offset + filled;
    this.last = new Uint8Array(buffer, 0, filled);
    this.behind = this.last.slice(-OVERLAP_BYTES);
    return this.last;
  }

  async close(): Promise<void> {
    const { stream } = this;
    this.stream = undefined;
    await stream?.cancel();
  }
}

/** Node closes a worker's plain descriptors when it ends, however that happens, but not its FileHandles. */
export class PathReader implements Reader {
  private descriptor: number | undefined;
  private last: Bytes | undefined;

  constructor(
    private readonly path: string,
    private readonly buffers: Buffers,
  ) {}

  async read(offset: number, length: number): Promise<Bytes> {
    const fs = await nodeModule("fs");
    this.descriptor ??= fs.openSync(this.path, "r");
    this.last = this.buffers.take(length, this.last);
    return this.last.subarray(0, fs.readSync(this.descriptor, this.last, 0, length, offset));
  }

  async close(): Promise<void> {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) (await nodeModule("fs")).closeSync(descriptor);
  }
}
