/** The streaming decoder, for callers with no file. It runs on the caller's thread, from a wasm of its own. */

import { type Assets, loadWasm } from "./assets.ts";
import { checkOptions, kindOf, refuse } from "./check.ts";
import { BinlogError, failure, readFailure } from "./error.ts";
import type { RowChange } from "./row-change.ts";
import { readSlice, resolveDumps, type Schema } from "./sources.ts";
import type { EventSummary, Failure, Transaction } from "./generated/types.ts";
import init, { SchemaReader, StreamDecoder } from "./wasm/decoder.js";

/** Chunks are cut to this, so that a whole file given as one is not copied at once. */
const MOST_BYTES_PER_LOAD = 1 << 20;

export interface DecoderOptions {
  /** Whether to give an item for each event. */
  events?: boolean;
  /** Whether to give an item for each changed row. */
  rows?: boolean;
  /** The output of `mysqldump --no-data`, for column names. */
  schema?: Schema;
  /** What transactions give as their `file`. */
  name?: string;
  /** Where `decoder_bg.wasm` is, if not beside the package's code. */
  wasmUrl?: Assets["wasmUrl"];
}

/** A transaction's events and rows come before it. They stand once it has come; damage instead voids them. */
export type DecodedItem =
  | { type: "transaction"; transaction: Transaction }
  | { type: "event"; event: EventSummary }
  | { type: "row"; row: RowChange }
  | { type: "damage"; error: BinlogError };

type Line = { transaction: Transaction } | { event: EventSummary } | { row: RowChange } | { damage: Failure };

function itemOf(line: Line): DecodedItem {
  if ("row" in line) return { type: "row", ...line };
  if ("event" in line) return { type: "event", ...line };
  if ("transaction" in line) return { type: "transaction", ...line };
  return { type: "damage", error: new BinlogError(line.damage) };
}

/** The wasm throws its errors as JSON text. */
function inWasm<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    throw typeof thrown === "string" ? new BinlogError(JSON.parse(thrown) as Failure) : thrown;
  }
}

/** Decodes only as far as its items are taken, also within one compressed transaction. */
export class Decoder {
  #wasm: StreamDecoder | undefined;
  /** Chunks not yet loaded; `undefined` is the end of the input. */
  readonly #chunks: (Uint8Array | undefined)[] = [];
  /** Lines not yet taken, the next one last. */
  #lines: string[] = [];

  /** @internal */
  constructor(wasm: StreamDecoder) {
    this.#wasm = wasm;
  }

  /** Takes the next bytes, which must not change until their items are taken. Items left come with the next call. */
  push(chunk: Uint8Array): Generator<DecodedItem, void, undefined> {
    if (kindOf(chunk) !== "Uint8Array") refuse("a chunk", chunk, "a Uint8Array");
    for (let at = 0; at < chunk.length; at += MOST_BYTES_PER_LOAD) {
      this.#chunks.push(chunk.subarray(at, at + MOST_BYTES_PER_LOAD));
    }
    return this.#items();
  }

  /** Ends the file, which reports what it left unfinished. The next chunk starts another. */
  finish(): Generator<DecodedItem, void, undefined> {
    this.#chunks.push(undefined);
    return this.#items();
  }

  *#items(): Generator<DecodedItem, void, undefined> {
    for (;;) {
      const wasm = this.#wasm;
      if (!wasm) throw new BinlogError(failure("closed", "the decoder is closed", "Create another."));
      const line = this.#lines.pop();
      if (line !== undefined) {
        yield itemOf(JSON.parse(line) as Line);
      } else if (wasm.busy) {
        const text = new TextDecoder().decode(inWasm(() => wasm.work()));
        this.#lines = text.split("\n").slice(0, -1).reverse();
      } else if (this.#chunks.length > 0) {
        wasm.load(this.#chunks.shift());
      } else {
        return;
      }
    }
  }

  /** Frees the decoder's memory. */
  close(): void {
    this.#wasm?.free();
    this.#wasm = undefined;
  }
}

async function readSchema(dump: Blob): Promise<SchemaReader> {
  const reader = new SchemaReader();
  for (let at = 0; at < dump.size; at += MOST_BYTES_PER_LOAD) {
    const bytes = await readSlice(dump, at, MOST_BYTES_PER_LOAD).catch((thrown: unknown) => {
      throw new BinlogError(readFailure(thrown));
    });
    reader.push(bytes);
  }
  reader.push(new Uint8Array());
  return reader;
}

let instantiated: Promise<unknown> | undefined;

export async function createDecoder(options: DecoderOptions = {}): Promise<Decoder> {
  checkOptions(options, ["events", "rows", "schema", "name", "wasmUrl", "signal"]);
  const { name = "stream", events = false, rows = false, schema = [] } = options;
  const module = await loadWasm(options.wasmUrl ?? new URL("./wasm/decoder_bg.wasm", import.meta.url));
  await (instantiated ??= init({ module_or_path: module }));
  const [dump, ...more] = await resolveDumps(schema);
  if (more.length > 0) refuse("schema", schema, "one dump");
  const tables = dump?.blob && (await readSchema(dump.blob));
  return new Decoder(inWasm(() => new StreamDecoder(name, tables, events, rows)));
}

async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array, void, undefined> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

/** Decodes a stream of one log's bytes. It reads a chunk only when the items of the last have been taken. */
export async function* decode(
  stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: DecoderOptions & { signal?: AbortSignal } = {},
): AsyncGenerator<DecodedItem, void, undefined> {
  const isStream = ["getReader", Symbol.asyncIterator, Symbol.iterator].some((key) => key in Object(stream));
  if (!isStream || typeof stream !== "object")
    refuse("the stream", stream, "a ReadableStream or an iterable of chunks");
  const decoder = await createDecoder(options);
  try {
    for await (const chunk of "getReader" in stream ? chunksOf(stream) : stream) {
      options.signal?.throwIfAborted();
      for (const item of decoder.push(chunk)) {
        yield item;
        options.signal?.throwIfAborted();
      }
    }
    yield* decoder.finish();
  } finally {
    decoder.close();
  }
}
