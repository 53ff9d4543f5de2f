/** What one call of the engine needs from outside wasm. `crates/wasm/src/host.rs` declares it, and catches its `Failure`s. */

import { failure, isFailure, readFailure } from "../error.ts";
import type { Bytes, CallMessage, FileHandle, FromEngine, Port } from "../messages.ts";
import { Queue } from "../queue.ts";
import type { Failure, Preview } from "../generated/types.ts";
import { Aes } from "./aes.ts";
import { ParquetOutput } from "./parquet.ts";
import type { HelperPool, Helpers } from "./pool.ts";
import { BlobReader, PathReader, type Reader } from "./readers.ts";
import { Spill } from "./spill.ts";

const PAUSE_EVERY_MS = 4;
const PROGRESS_EVERY_MS = 100;
const PREVIEW_EVERY_MS = 400;
/** A preview is a pass over the index, so on a huge log they thin out to this share of the time. */
const PREVIEW_SHARE = 0.03;
const OUTPUTS_AHEAD = 4;

/** Resolves after the messages that wait. A timer would be slowed to 4 ms, and in a hidden tab to a second. */
const afterMessages = (() => {
  const waiting: (() => void)[] = [];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => waiting.shift()?.();
  return () => new Promise<void>((resolve) => port2.postMessage(waiting.push(resolve)));
})();

export class Host {
  readonly files: FileHandle[];
  readonly workers: number | undefined;
  readonly cores: number;
  /** Answers to reads that were asked of the caller. */
  readonly arrivals = new Queue<Bytes | Failure>();
  private readonly credits = new Queue<null>();
  private reader: { file: number; reader: Reader } | undefined;
  private readonly aes = new Aes();
  private readonly spilled = new Spill();
  private readonly parquet: ParquetOutput | undefined;
  private cancelled = false;
  private latest = { done: 0, total: 0 };
  private readonly startedAt = performance.now();
  private pausedAt = this.startedAt;
  private progressDue = 0;
  private previewDue = this.startedAt + PREVIEW_EVERY_MS;
  private previewStartedAt = 0;

  constructor(
    private readonly call: CallMessage,
    private readonly caller: Port<FromEngine>,
    private readonly helpers: Helpers,
    cores: number,
  ) {
    this.cores = call.background ? Math.max(1, cores - 1) : cores;
    this.files = call.files;
    this.workers = call.workers;
    const parquetWasm = call.command.type === "ask" ? call.command.parquetWasm : undefined;
    this.parquet = parquetWasm && new ParquetOutput(parquetWasm, (file) => this.send(file));
    for (let ahead = 0; ahead < OUTPUTS_AHEAD; ahead++) this.consumed();
  }

  cancel(): void {
    this.cancelled = true;
    this.consumed();
  }

  consumed(spare?: ArrayBuffer): void {
    this.helpers.pieces.give(spare);
    this.credits.push(null);
  }

  private checkCancelled(): void {
    if (this.cancelled) throw failure("cancelled", "the call was cancelled", "Call it again.");
  }

  async read(file: number, offset: number, length: number): Promise<Bytes> {
    this.checkCancelled();
    const handle = this.files[file];
    const wanted = Math.min(length, (handle?.bytes ?? 0) - offset);
    if (!handle || wanted <= 0) return new Uint8Array();
    try {
      if (this.reader?.file !== file) {
        await this.reader?.reader.close();
        this.reader = { file, reader: this.readerOf(file, handle) };
      }
      const bytes = await this.reader.reader.read(offset, wanted).catch((thrown: unknown) => {
        // The caller may still read it: through a handle, or in WebKit on a page from disk, whose workers cannot.
        if (!handle.blob) throw thrown;
        handle.blob = undefined;
        this.reader = { file, reader: this.readerOf(file, handle) };
        return this.reader.reader.read(offset, wanted);
      });
      if (bytes.length < wanted) throw new DOMException("the file shrank", "NotReadableError");
      return bytes;
    } catch (thrown) {
      throw { ...(isFailure(thrown) ? thrown : readFailure(thrown)), offset };
    }
  }

  private readerOf(file: number, { blob, path }: FileHandle): Reader {
    if (blob) return new BlobReader(blob, this.helpers.chunks);
    if (path !== undefined) return new PathReader(path, this.helpers.chunks);
    const read = async (offset: number, length: number) => {
      this.caller.postMessage({ type: "read", id: this.call.id, file, offset, length });
      const bytes = await this.arrivals.shift();
      if (isFailure(bytes)) throw bytes;
      return bytes;
    };
    return { read, close: () => Promise.resolve() };
  }

  decrypt(secret: Bytes, isCbc: boolean, iv: Bytes, bytes: Bytes): Promise<ArrayBuffer> {
    return this.aes.decrypt(secret, isCbc, iv, bytes);
  }

  pool(task: string, plan: Uint8Array, count: number, outputsAhead: number): HelperPool {
    return this.helpers.pool(task, plan.slice(), count, outputsAhead);
  }

  progress(done: number, total: number): Promise<void> | undefined {
    const now = performance.now();
    this.latest = { done, total };
    if (now >= this.progressDue || done === total) this.report(null);
    if (now - Math.max(this.pausedAt, this.helpers.heardAt) < PAUSE_EVERY_MS && !this.cancelled)
      return undefined;
    return afterMessages().then(() => {
      this.pausedAt = performance.now();
      this.checkCancelled();
    });
  }

  private report(preview: Preview | null): void {
    if (!this.call.wantsProgress) return;
    this.progressDue = performance.now() + PROGRESS_EVERY_MS;
    this.caller.postMessage({ type: "progress", id: this.call.id, progress: { ...this.latest, preview } });
  }

  wantsPreview(): boolean {
    this.previewStartedAt = performance.now();
    const { done, total } = this.latest;
    const isAboutDone = (this.previewStartedAt - this.startedAt) * (total / done - 1) < PREVIEW_EVERY_MS;
    return this.call.wantsProgress && this.previewStartedAt >= this.previewDue && !isAboutDone;
  }

  preview(preview: Preview): void {
    this.report(preview);
    const now = performance.now();
    this.previewDue = now + Math.max(PREVIEW_EVERY_MS, (now - this.previewStartedAt) / PREVIEW_SHARE);
  }

  write(bytes: Bytes): Promise<void> {
    return this.parquet ? this.parquet.write(bytes) : this.send(bytes);
  }

  /** After the engine's last write. */
  async flush(): Promise<void> {
    await this.parquet?.write();
  }

  private async send(bytes: Bytes): Promise<void> {
    if (bytes.length === 0) return;
    if (!this.cancelled) await this.credits.shift();
    this.checkCancelled();
    this.caller.postMessage({ type: "output", id: this.call.id, bytes }, [bytes.buffer]);
  }

  /** For bytes that lie in wasm memory. */
  writeCopy(bytes: Uint8Array): Promise<void> {
    return this.write(this.helpers.pieces.copyOf(bytes));
  }

  spill(bytes: Bytes): Promise<number> {
    return this.spilled.put(bytes);
  }

  unspill(block: number): Promise<Bytes> {
    return this.spilled.take(block);
  }

  async close(): Promise<void> {
    await Promise.allSettled([
      this.reader?.reader.close(),
      this.spilled.close(),
      Promise.resolve().then(() => this.parquet?.close()),
    ]);
  }
}
