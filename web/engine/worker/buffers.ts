import type { Bytes } from "../messages.ts";

const MOST_KEPT = 48;
/** Large buffers are multiples of this, so that one fits the next piece too. */
const STEP_BYTES = 512 << 10;

/** Buffers to use again. A fresh one costs a page fault for every 4 KiB, which is more than filling it. */
export class Buffers {
  private readonly spare: ArrayBuffer[] = [];

  /** A view of `length` bytes, on `last` if that has not been sent away. */
  take(length: number, last?: Bytes): Bytes {
    const buffer = last && last.buffer.byteLength > 0 ? last.buffer : this.takeSpare();
    if (buffer && buffer.byteLength >= length) return new Uint8Array(buffer, 0, length);
    const size = length < STEP_BYTES ? length : Math.ceil(length / STEP_BYTES) * STEP_BYTES;
    return new Uint8Array(new ArrayBuffer(size), 0, length);
  }

  takeSpare(): ArrayBuffer | undefined {
    return this.spare.pop();
  }

  copyOf(bytes: Uint8Array): Bytes {
    const copy = this.take(bytes.length);
    copy.set(bytes);
    return copy;
  }

  /** Passes over one that has been sent away. */
  give(buffer: ArrayBuffer | undefined): void {
    if (buffer && buffer.byteLength > 0 && this.spare.length < MOST_KEPT) this.spare.push(buffer);
  }
}
