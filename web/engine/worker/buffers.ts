import type { Bytes } from "../messages.ts";

const MOST_KEPT = 32;

/** Buffers for chunks. A fresh one costs a page fault for every 4 KiB, as much as reading into it. */
export class Buffers {
  private readonly spare: ArrayBuffer[] = [];

  /** A view of `length` bytes, on `last` if that has not been sent away. */
  take(length: number, last: Bytes | undefined): Bytes {
    const buffer = last && last.buffer.byteLength > 0 ? last.buffer : this.spare.pop();
    return buffer && buffer.byteLength >= length ? new Uint8Array(buffer, 0, length) : new Uint8Array(length);
  }

  give(buffer: ArrayBuffer): void {
    if (this.spare.length < MOST_KEPT) this.spare.push(buffer);
  }
}
