/** Runs the Parquet writer, which is a wasm of its own, on what the engine writes. */

import { failure, isFailure, messageOf } from "../error.ts";
import type { Bytes } from "../messages.ts";
import { Encoder, initSync } from "../wasm/parquet.js";

let memory: WebAssembly.Memory | undefined;

export const parquetMemory = () => memory?.buffer.byteLength ?? 0;

export class ParquetOutput {
  private readonly encoder: Encoder;

  constructor(
    module: WebAssembly.Module,
    private readonly send: (file: Bytes) => Promise<void>,
  ) {
    memory = initSync({ module }).memory;
    this.encoder = new Encoder();
  }

  /** Without batches, it sends the last files. */
  async write(batches?: Bytes): Promise<void> {
    try {
      if (batches) this.encoder.push(batches);
      else this.encoder.finish();
      for (let length; (length = this.encoder.nextFile());) {
        const file = new Uint8Array(length);
        for (let part, at = 0; (part = this.encoder.nextPart()); at += part.length) file.set(part, at);
        await this.send(file);
      }
    } catch (thrown) {
      if (isFailure(thrown)) throw thrown;
      throw failure(
        "unwritable",
        `Parquet cannot be written: ${messageOf(thrown)}`,
        "Use the binlogscope command.",
      );
    }
  }

  close(): void {
    this.encoder.free();
  }
}
