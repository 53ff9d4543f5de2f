import type { Call, CallOptions, Connection } from "./connection.ts";
import type { FileHandle } from "./messages.ts";
import { type OneOrMany, readDumps, type Schema } from "./sources.ts";
import type * as T from "./types.ts";

const TRANSACTIONS_PER_MESSAGE = 2000;

/** An opened log. Calls run in a worker, side by side. */
export class Log {
  readonly #connection: Connection;
  readonly #files: FileHandle[];
  readonly #workers: number | undefined;

  /** @internal */
  constructor(connection: Connection, files: FileHandle[], workers: number | undefined) {
    this.#connection = connection;
    this.#files = files;
    this.#workers = workers;
  }

  #call(method: string, request: unknown, { signal, onProgress }: CallOptions = {}): Call {
    // As JSON has it: a field that is undefined is not there.
    const plain: unknown = JSON.parse(JSON.stringify(request));
    return { method, request: plain, files: this.#files, workers: this.#workers, signal, onProgress };
  }

  async #ask<Answer>(method: string, request: unknown, options?: CallOptions): Promise<Answer> {
    return (await this.#connection.call(this.#call(method, request, options))) as Answer;
  }

  /** Totals, tables, findings and problems. */
  summary(filter: T.Filter = {}): Promise<T.Summary> {
    return this.#ask("summary", filter);
  }

  /** Every transaction that passes the filter, in log order. */
  async *transactions(
    filter: T.Filter = {},
    options?: CallOptions,
  ): AsyncGenerator<T.Transaction, void, undefined> {
    for (let start = 0, total = 1; start < total; start += TRANSACTIONS_PER_MESSAGE) {
      const request = { filter, start, count: TRANSACTIONS_PER_MESSAGE };
      const page = await this.#ask<T.TransactionPage>("list", request, options);
      total = page.total;
      for (const transaction of page.transactions) {
        options?.signal?.throwIfAborted();
        yield transaction;
      }
    }
  }

  /** One page of the transactions, in any order. */
  list(request: T.ListRequest = {}): Promise<T.TransactionPage> {
    return this.#ask("list", request);
  }

  /** The transaction with a GTID or at a position. Rejects with `notFound` if there is none. */
  locate(request: T.LocateRequest): Promise<T.Located> {
    return this.#ask("locate", request);
  }

  /** Throughput over time. */
  timeline(request: T.TimelineRequest = {}): Promise<T.Timeline> {
    return this.#ask("timeline", request);
  }

  /** The distribution of transaction sizes. */
  sizes(request: T.SizesRequest = {}): Promise<T.Sizes> {
    return this.#ask("sizes", request);
  }

  /** One page of the DDL statements. */
  ddl(request: T.DdlRequest = {}): Promise<T.DdlPage> {
    return this.#ask("ddl", request);
  }

  /** One page of a transaction's events. */
  events(request: T.EventsRequest, options?: CallOptions): Promise<T.EventPage> {
    return this.#ask("events", request, options);
  }

  /** One event, as fields and as hex. */
  event(request: T.EventRequest, options?: CallOptions): Promise<T.EventDetail> {
    return this.#ask("event", request, options);
  }

  /** Replaces the dumps that name the columns. Calls that are still running reject with `cancelled`. */
  async setSchema(schema: OneOrMany<Schema>): Promise<void> {
    await this.#connection.call({ ...this.#call("setSchema", null), request: await readDumps(schema) });
  }

  /** Where the time of opening went, and the bytes of wasm memory that all workers have needed so far. */
  async profile(): Promise<T.Profile & { memory: number }> {
    return { ...(await this.#ask<T.Profile>("profile", null)), memory: this.#connection.memory };
  }

  /** Reads a size as the command does: `64MB`, `64 MiB`, `65536`. */
  parseSize(text: string): Promise<number> {
    return this.#ask("parseSize", text);
  }

  /** Reads a time as the command does, and gives microseconds since 1970. */
  parseTime(text: string): Promise<number> {
    return this.#ask("parseTime", text);
  }

  /** Stops the workers and frees their memory. Pending and later calls reject with `closed`. */
  close(): Promise<void> {
    return this.#connection.end();
  }
}
