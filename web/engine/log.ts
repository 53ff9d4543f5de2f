import { loadWasm } from "./assets.ts";
import { asJson, checkOptions, refuse } from "./check.ts";
import type { Call, CallOptions, Connection, StreamOptions } from "./connection.ts";
import { BinlogError, failure } from "./error.ts";
import type { Requests } from "./generated/registry.ts";
import type { FileHandle } from "./messages.ts";
import { type Gain, grown, merged, sleep } from "./growth.ts";
import { parseLines } from "./lines.ts";
import { defaultParquetWasmUrl, type ParquetFile, parquetFileOf, type ParquetOptions } from "./parquet.ts";
import type { RowChange } from "./row-change.ts";
import { type OneOrMany, resolveDumps, resolveFiles, type Schema, type Source } from "./sources.ts";
import type * as T from "./generated/types.ts";

const TRANSACTIONS_PER_MESSAGE = 2000;

export interface SchemaOptions extends CallOptions {
  /** When the dumps were made, if they and the log leave that open. */
  schemaTime?: T.SchemaTime;
}

export interface WorkloadOptions extends CallOptions {
  /** Leaves a core to the page, unless the log was opened with a number of `workers`. */
  background?: boolean;
}

export interface FollowOptions {
  /** Aborting ends the loop with the signal's reason. */
  signal?: AbortSignal;
  /** How often the files are looked at; 250 unless given. */
  intervalMillis?: number;
}

/** An opened log. Calls run in a worker, side by side. */
export class Log {
  readonly #connection: Connection;
  #files: FileHandle[];
  readonly #workers: number | undefined;

  /** @internal */
  constructor(connection: Connection, files: FileHandle[], workers: number | undefined) {
    this.#connection = connection;
    this.#files = files;
    this.#workers = workers;
  }

  #call<Name extends keyof Requests>(
    name: Name,
    input: Requests[Name]["input"],
    options: StreamOptions = {},
  ): Call {
    checkOptions(options, ["signal", "onProgress", "reuseBuffers"]);
    const { signal, onProgress, reuseBuffers } = options;
    const command = { type: "ask", name, json: JSON.stringify(asJson(input)) } as const;
    return { signal, onProgress, reuseBuffers, command, files: this.#files, workers: this.#workers };
  }

  async #ask<Name extends keyof Requests>(
    name: Name,
    input: Requests[Name]["input"],
    options?: CallOptions,
    files = this.#files,
  ): Promise<Requests[Name]["output"]> {
    return (await this.#connection.call({
      ...this.#call(name, input, options),
      files,
    })) as Requests[Name]["output"];
  }

  #stream<Name extends keyof Requests>(
    name: Name,
    input: Requests[Name]["input"],
    options?: StreamOptions,
  ): ReadableStream<Uint8Array<ArrayBuffer>> {
    let call: Call;
    try {
      call = this.#call(name, input, options);
    } catch (refusal) {
      return new ReadableStream({ start: (controller) => controller.error(refusal) });
    }
    const cancelled = new AbortController();
    // AbortSignal.any would need Node 20.3.
    const abort = () => cancelled.abort(call.signal?.reason);
    if (call.signal?.aborted) abort();
    call.signal?.addEventListener("abort", abort, { signal: cancelled.signal });
    const pieces = this.#connection.output({ ...call, signal: cancelled.signal });
    const source: UnderlyingDefaultSource<Uint8Array<ArrayBuffer>> = {
      async pull(controller) {
        const piece = await pieces.next();
        if (!piece.done) return controller.enqueue(piece.value);
        call.signal?.removeEventListener("abort", abort);
        controller.close();
      },
      cancel: () => cancelled.abort(),
    };
    // Reading ahead would take a piece back too soon.
    return new ReadableStream(source, { highWaterMark: options?.reuseBuffers ? 0 : 1 });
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
      const page = await this.#ask("list", request, options);
      total = page.total;
      for (const transaction of page.transactions) {
        options?.signal?.throwIfAborted();
        yield transaction;
      }
    }
  }

  /** One page of the transactions, in any order. */
  list(request: T.ListRequest = {}, options?: CallOptions): Promise<T.TransactionPage> {
    return this.#ask("list", request, options);
  }

  /** Where the bytes go, who wrote them, and all findings. It reads the rows again. */
  async workload(filter: T.Filter = {}, options: WorkloadOptions = {}): Promise<T.Workload> {
    checkOptions(options, ["signal", "onProgress", "background"]);
    const { background, ...others } = options;
    return (await this.#connection.call({
      ...this.#call("workload", filter, others),
      background,
    })) as T.Workload;
  }

  /** What grew between the `activity` of two workloads, of this log or of others. */
  compare(request: T.CompareRequest): Promise<T.Comparison> {
    return this.#ask("compare", request);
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

  /** The databases of the log's rows and statements. */
  databases(): Promise<string[]> {
    return this.#ask("databases", null);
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

  /** Every row change that passes the filter, in log order. */
  async *rows(filter: T.Filter = {}, options?: CallOptions): AsyncGenerator<RowChange, void, undefined> {
    const call = this.#call("export", { format: "rowsJson", filter }, options);
    const pieces = this.#connection.output({ ...call, reuseBuffers: true });
    for await (const change of parseLines<RowChange>(pieces)) {
      options?.signal?.throwIfAborted();
      yield change;
    }
  }

  /** One page of a transaction's rows, with what is known of their columns. */
  rowPage(request: T.RowPageRequest, options?: CallOptions): Promise<T.RowPage> {
    return this.#ask("row_page", request, options);
  }

  /** The row changes that hold a value, have a key or meet a condition; or the history of their rows. */
  search(request: T.SearchRequest, options?: CallOptions): Promise<T.SearchResult> {
    return this.#ask("search", request, options);
  }

  /** How many row changes there are for each value of some columns. */
  countRows(request: T.CountRequest, options?: CallOptions): Promise<T.RowCounts> {
    return this.#ask("count_rows", request, options);
  }

  /** The columns and keys of the tables with rows. A table that changes its shape comes once for each. */
  rowTables(filter: T.Filter = {}): Promise<T.GridTable[]> {
    return this.#ask("row_tables", filter);
  }

  /** Row changes as typed Parquet files. The writer is a wasm of its own, which this loads. */
  async *parquetFiles(
    request: T.ParquetRequest = {},
    options: ParquetOptions = {},
  ): AsyncGenerator<ParquetFile, void, undefined> {
    checkOptions(options, ["signal", "onProgress", "parquetWasmUrl"]);
    const { signal, onProgress, parquetWasmUrl } = options;
    const call = this.#call("column_batches", request, { signal, onProgress });
    const command = {
      ...call.command,
      parquetWasm: await loadWasm(parquetWasmUrl ?? defaultParquetWasmUrl()),
    };
    for await (const output of this.#connection.output({ ...call, command })) yield parquetFileOf(output);
  }

  /** JSON Lines, CSV, SQL or a binlog. The engine writes only as fast as the stream is read. */
  export(request: T.ExportRequest, options?: StreamOptions): ReadableStream<Uint8Array<ArrayBuffer>> {
    return this.#stream("export", request, options);
  }

  /** Rejects as `export` would, or gives its warnings, without writing anything. */
  checkExport(request: T.ExportRequest, options?: CallOptions): Promise<T.ExportReport> {
    return this.#ask("check_export", request, options);
  }

  /** SQL that takes a mistake out of the tables and keeps all later work. */
  repair(request: T.RepairRequest, options?: StreamOptions): ReadableStream<Uint8Array<ArrayBuffer>> {
    return this.#stream("repair", request, options);
  }

  /** Rejects as `repair` would, or tells what it would do to each cell and what it cannot know. */
  planRepair(request: T.RepairRequest, options?: CallOptions): Promise<T.RepairPlan> {
    return this.#ask("plan_repair", request, options);
  }

  /** The mysqlbinlog command that chooses the same transactions, quoted for a shell. */
  mysqlbinlogCommand(filter: T.Filter = {}): Promise<string> {
    return this.#ask("mysqlbinlog_command", filter);
  }

  /** Models the log's row changes in PostgreSQL's reorder buffer. */
  reorder(request: T.ReorderRequest = {}, options?: CallOptions): Promise<T.ReorderReport> {
    return this.#ask("reorder", { workload: "log", subtransactions: 0, request }, options);
  }

  /** As `reorder`, for one transaction with this many one-row subtransactions. */
  reorderScenario(
    subtransactions: number,
    request: T.ReorderRequest = {},
    options?: CallOptions,
  ): Promise<T.ReorderReport> {
    return this.#ask("reorder", { workload: "scenario", subtransactions, request }, options);
  }

  /** As `reorder`, for a trace in JSON Lines. */
  async reorderTrace(
    trace: Source,
    request: T.ReorderRequest = {},
    options?: CallOptions,
  ): Promise<T.ReorderReport> {
    const files = await resolveFiles(trace);
    if (files.length !== 1) refuse("the trace", trace, "one file");
    return this.#ask("reorder", { workload: "trace", subtransactions: 0, request }, options, files);
  }

  /** The trace that `reorder` runs, as JSON Lines. */
  exportTrace(
    request: T.ReorderRequest = {},
    options?: StreamOptions,
  ): ReadableStream<Uint8Array<ArrayBuffer>> {
    return this.#stream("export_trace", { workload: "log", subtransactions: 0, request }, options);
  }

  /** Commit groups, and the commit rate that they allow. */
  groupCommit(
    request: T.ReplicationRequest<T.GroupSettings> = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.GroupResult>> {
    return this.#ask("group_commit", request, options);
  }

  /** How many transactions go through a temporary file, by `binlog_cache_size`. */
  binlogCache(
    request: T.ReplicationRequest<T.CacheSettings> = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.CacheResult>> {
    return this.#ask("binlog_cache", request, options);
  }

  /** Models a replica that applies the log with 1 to 1,024 workers. */
  parallelApply(
    request: T.ParallelRequest = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.ReplicaResult>> {
    return this.#ask("parallel_apply", request, options);
  }

  /** For a MySQL 8 replica's own log: the costs under which `parallelApply` does what that replica did. */
  fitReplica(
    request: T.ParallelRequest = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.ReplicaFit>> {
    return this.#ask("fit_replica", request, options);
  }

  /** From a replica's or a CDC reader's error to the failing rows, and to SQL that lets a replica go on. */
  explainError(request: T.ExplainRequest, options?: CallOptions): Promise<T.Explanation> {
    return this.#ask("explain_error", request, options);
  }

  /** Models Vitess's VPlayer with and without batching. */
  batchedApply(
    request: T.ReplicationRequest<T.BatchSettings> = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.BatchedResult>> {
    return this.#ask("batched_apply", request, options);
  }

  /** Models a consumer's memory for compressed transactions, buffered and streamed. */
  payloadMemory(
    request: T.ReplicationRequest<T.PayloadSettings> = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.PayloadResult>> {
    return this.#ask("payload_memory", request, options);
  }

  /** Models canal's staged pipeline. */
  stagedPipeline(
    request: T.ReplicationRequest<T.PipelineSettings> = {},
    options?: CallOptions,
  ): Promise<T.ReplicationReport<T.PipelineResult>> {
    return this.#ask("staged_pipeline", request, options);
  }

  /** What would stop Debezium, Vitess or canal or make it lose changes, and how much it would send. */
  cdc(request: T.CdcRequest = {}, options?: CallOptions): Promise<T.ReplicationReport<T.CdcResult>> {
    return this.#ask("cdc", request, options);
  }

  /** For a replica's own log: how far behind its source it was. */
  replicaLag(request: T.LagRequest = {}, options?: CallOptions): Promise<T.ReplicationReport<T.Trend>> {
    return this.#ask("replica_lag", request, options);
  }

  /** How each file ends, and its last valid position. */
  fileEnds(): Promise<T.FileEnds> {
    return this.#ask("file_ends", null);
  }

  /** XA transactions, each prepare with its outcome. */
  xa(request: T.XaRequest = {}): Promise<T.XaReport> {
    return this.#ask("xa", request);
  }

  /** GTIDs that are missing or logged twice. */
  gtidGaps(request: T.GtidGapsRequest = {}): Promise<T.GtidGaps> {
    return this.#ask("gtid_gaps", request);
  }

  /** Whether an engine with this executed GTID set is behind the log, and what to replay. */
  compareEngine(request: T.EngineRequest): Promise<T.EngineComparison> {
    return this.#ask("compare_engine", request);
  }

  /** The position and the GTID set just before a transaction. */
  restorePoint(request: T.RestoreRequest): Promise<T.RestorePoint> {
    return this.#ask("restore_point", request);
  }

  /** Replaces the dumps that name the columns. Calls that are still running reject with `cancelled`. */
  async setSchema(schema: OneOrMany<Schema>, options: SchemaOptions = {}): Promise<void> {
    checkOptions(options, ["schemaTime", "signal", "onProgress"]);
    const { schemaTime, signal, onProgress } = options;
    const [command, files] = [{ type: "setSchema", schemaTime } as const, await resolveDumps(schema)];
    await this.#connection.call({ command, files, workers: this.#workers, signal, onProgress });
  }

  /** How many of the log's tables the dumps have, and which of their databases may be meant for the others. */
  schemaFit(): Promise<T.SchemaFit> {
    return this.#ask("schema_fit", null);
  }

  /** Takes the dumps' database `from` as the log's `to`, until `setSchema`. It cancels calls as that does. */
  async mapDatabase(from: string, to: string): Promise<void> {
    for (const name of [from, to] as unknown[])
      if (typeof name !== "string") refuse("a database", name, "a string");
    await this.#connection.call({
      command: { type: "mapDatabase", from, to },
      files: [],
      workers: this.#workers,
    });
  }

  /**
   * Reads what the log has gained: in these newer copies or next files or, with none, in the paths and handles that
   * it was opened from. Ids stay as they are. Calls that are still running reject with `cancelled`.
   */
  async extend(sources: OneOrMany<Source> = [], options: CallOptions = {}): Promise<Gain> {
    checkOptions(options, ["signal", "onProgress"]);
    const given = await resolveFiles(sources);
    return this.#extend(given.length > 0 ? merged(this.#files, given) : await grown(this.#files), options);
  }

  async #extend(files: FileHandle[], { signal, onProgress }: CallOptions): Promise<Gain> {
    const before = this.#files;
    this.#files = files;
    try {
      const call = {
        command: { type: "extend" } as const,
        files,
        workers: this.#workers,
        signal,
        onProgress,
      };
      const [fromTransaction, end] = (await this.#connection.call(call)) as [number, number];
      return { fromTransaction, transactions: end - fromTransaction };
    } catch (error) {
      const tookNothing = error instanceof BinlogError && error.code === "cannotExtend";
      if (!signal?.aborted) this.#files = tookNothing ? before : [...before, ...files.slice(before.length)];
      throw error;
    }
  }

  /**
   * Gives the transactions that the log has, and then each stretch that it gains, also in the files that its server
   * goes on with; a new file may bring an empty one. It needs paths or handles. The log grows only while no other call runs, so none is cancelled.
   */
  async *follow(options: FollowOptions = {}): AsyncGenerator<Gain, void, undefined> {
    checkOptions(options, ["signal", "intervalMillis"]);
    const { signal, intervalMillis = 250 } = options;
    if (!this.#files.some(({ role, path, handle }) => !role && (path ?? handle)))
      throw new BinlogError(
        failure("badRequest", "a File or bytes cannot grow", "Open a path or a handle, or call extend."),
      );
    let [known, knownFiles] = [(await this.list({ count: 0 })).total, this.#files.length];
    yield { fromTransaction: 0, transactions: known };
    for (let spent = 0; ;) {
      // A transaction that is still being written is read again each time.
      await sleep(Math.max(intervalMillis, spent), signal);
      signal?.throwIfAborted();
      const files = await grown(this.#files);
      if (!this.#connection.isIdle) continue;
      const started = performance.now();
      const gain = await this.#extend(files, {}).catch((error: unknown) => {
        // The file has only just been made.
        if (!(error instanceof BinlogError && error.code === "truncated")) throw error;
      });
      spent = gain?.transactions ? 0 : performance.now() - started;
      if (!gain) continue;
      const total = gain.fromTransaction + gain.transactions;
      if (total > known || files.length > knownFiles)
        yield { fromTransaction: known, transactions: total - known };
      [known, knownFiles] = [total, files.length];
    }
  }

  /** Where the time of opening went, and the bytes of wasm memory that all workers have needed so far. */
  async profile(): Promise<T.Profile & { memory: number }> {
    return { ...(await this.#ask("profile", null)), memory: this.#connection.memory };
  }

  /** Reads a size as the command does: `64MB`, `64 MiB`, `65536`. */
  parseSize(text: string): Promise<number> {
    return this.#ask("parse_size", text);
  }

  /** Reads a time as the command does, and gives microseconds since 1970. */
  parseTime(text: string): Promise<number> {
    return this.#ask("parse_time", text);
  }

  /** Stops the workers and frees their memory. Pending and later calls reject with `closed`. */
  close(): Promise<void> {
    return this.#connection.end();
  }
}
