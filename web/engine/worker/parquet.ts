/** Runs the Parquet writer, which is a wasm of its own, on what the engine writes. */

import { failure, isFailure, messageOf } from "../error.ts";
import type { Bytes } from "../messages.ts";
import { Encoder, initSync } from "../wasm/parquet.js";

export class ParquetOutput {
  private readonly encoder: Encoder;

  constructor(
    module: WebAssembly.Module,
    private readonly send: (file: Bytes) => Promise<void>,
  ) {
    initSync({ module });
    this.encoder = new Encoder();
  }

  /** Without batches, it sends the last files. */
  async write(batches?: Bytes): Promise<void> {
    try {
      if (batches) this.encoder.push(batches);
      else this.encoder.finish();
      for (let file; (file = this.encoder.nextFile());) await this.send(file as Bytes);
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
