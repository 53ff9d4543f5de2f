/** The caller's end of one engine: its workers, and the calls that they owe an answer. */

import { type Assets, loadWasm } from "./assets.ts";
import { BinlogError, deathOf, failure, messageOf, readFailure } from "./error.ts";
import type { Bytes, Command, FileHandle, FromEngine, Progress, ToEngine } from "./messages.ts";
import { Queue } from "./queue.ts";
import { readFile, sendable } from "./sources.ts";
import { coreCount, startThread, type Thread } from "./thread.ts";

export interface CallOptions {
  /** Aborting rejects the call with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface StreamOptions extends CallOptions {
  /**
   * Takes each piece's memory back when the next is read, which leaves that piece empty. Large outputs are much
   * faster so. For a reader that is done with a piece before it reads on, as one that awaits each write to a file.
   */
  reuseBuffers?: boolean;
}

export interface Call extends StreamOptions {
  command: Command;
  files: FileHandle[];
  workers: number | undefined;
  background?: boolean;
}

interface Pending extends Call {
  resolve(answer: unknown): void;
  reject(reason: unknown): void;
  onOutput?(bytes: Bytes): void;
}

export class Connection {
  /** The wasm memory of all workers, as of the last answer. It never shrinks, so it is also the peak. */
  memory = 0;
  private readonly pending = new Map<number, Pending>();
  private readonly threads: Promise<Thread>[] = [];
  private readonly engine: Promise<Thread>;
  private nextId = 0;
  private ended: Error | undefined;

  constructor(private readonly assets: Assets) {
    this.engine = this.start();
  }

  get isAlive(): boolean {
    return this.ended === undefined;
  }

  get isIdle(): boolean {
    return this.pending.size === 0;
  }

  private start(port?: MessagePort): Promise<Thread> {
    const listener = {
      onMessage: (message: FromEngine) => this.receive(message),
      onDeath: (message: string) => void this.end(new BinlogError(deathOf(message))),
    };
    const thread = startThread(this.assets, listener);
    const wasm = loadWasm(this.assets.wasmUrl ?? new URL("./wasm/binlogscope_bg.wasm", import.meta.url));
    this.threads.push(thread);
    const started = Promise.all([thread, wasm, coreCount()]).then(([thread, wasm, cores]) => {
      thread.postMessage({ type: "start", wasm, cores, port }, port && [port]);
      return thread;
    });
    started.catch((thrown: unknown) =>
      this.end(thrown instanceof BinlogError ? thrown : new BinlogError(deathOf(messageOf(thrown)))),
    );
    return started;
  }

  warm(helpers: number): void {
    this.send({ type: "warm", helpers });
  }

  private send(message: ToEngine, transfer?: Transferable[]): void {
    const post = (engine: Thread) => {
      engine.hold(this.pending.size > 0);
      engine.postMessage(message, transfer);
    };
    // A failed start has rejected the calls already.
    this.engine.then(post, () => undefined).catch((thrown: Error) => this.end(thrown));
  }

  private begin(call: Pending): number {
    const { command, files, workers, background, signal } = call;
    const id = this.nextId++;
    if (this.ended ?? signal?.aborted) {
      call.reject(this.ended ?? signal?.reason);
      return id;
    }
    const abort = () => this.cancel(id, signal?.reason);
    const settling = (settle: (value: unknown) => void) => (value: unknown) => {
      signal?.removeEventListener("abort", abort);
      this.pending.delete(id);
      this.engine.then((engine) => engine.hold(this.pending.size > 0)).catch(() => undefined);
      settle(value);
    };
    signal?.addEventListener("abort", abort);
    this.pending.set(id, { ...call, resolve: settling(call.resolve), reject: settling(call.reject) });
    const wantsProgress = call.onProgress !== undefined;
    this.send({ type: "call", id, command, files: sendable(files), workers, background, wantsProgress });
    return id;
  }

  private cancel(id: number, reason: unknown): void {
    if (!this.pending.has(id)) return;
    this.pending.get(id)?.reject(reason);
    this.send({ type: "cancel", id });
  }

  call(call: Call): Promise<unknown> {
    return new Promise((resolve, reject) => this.begin({ ...call, resolve, reject }));
  }

  /** What the call writes. The engine runs only a few pieces ahead of the reader. */
  async *output(call: Call): AsyncGenerator<Bytes, void, undefined> {
    const queue = new Queue<Bytes | undefined>();
    let failed: { reason: unknown } | undefined;
    const id = this.begin({
      ...call,
      onOutput: (bytes) => queue.push(bytes),
      resolve: () => queue.push(undefined),
      reject: (reason) => {
        failed = { reason };
        queue.push(undefined);
      },
    });
    let spare: ArrayBuffer | undefined;
    try {
      for (let bytes = await queue.shift(); bytes; bytes = await queue.shift()) {
        call.signal?.throwIfAborted();
        if (this.ended) throw this.ended;
        this.send({ type: "consumed", id, spare }, spare && [spare]);
        yield bytes;
        // The reader may have sent it away.
        spare = call.reuseBuffers && bytes.length > 0 ? bytes.buffer : undefined;
      }
      if (failed) throw failed.reason;
    } finally {
      this.cancel(id, undefined);
    }
  }

  private receive(message: FromEngine): void {
    if (!this.isAlive) return;
    // Helpers are started from here, since not every browser lets a worker start workers from a Blob.
    if (message.type === "needHelper") return void this.start(message.port);
    const call = this.pending.get(message.id);
    switch (message.type) {
      case "answer":
        this.memory = message.memory;
        return call?.resolve(message.json && JSON.parse(message.json));
      case "failed":
        return call?.reject(new BinlogError(message.failure));
      case "progress":
        return call?.onProgress?.(message.progress);
      case "output":
        return call?.onOutput?.(message.bytes);
      case "read": {
        const { id, file, offset, length } = message;
        readFile(call?.files[file], offset, length).then(
          (bytes) => this.send({ type: "bytes", id, bytes }, [bytes.buffer]),
          (thrown: unknown) => this.send({ type: "bytes", id, bytes: readFailure(thrown) }),
        );
      }
    }
  }

  /** Stops all workers, which frees their memory, and rejects every pending and later call. */
  async end(reason: Error = closed()): Promise<void> {
    if (this.ended) return;
    this.ended = reason;
    for (const call of [...this.pending.values()]) call.reject(reason);
    await Promise.allSettled(this.threads.map(async (thread) => (await thread).stop()));
  }
}

function closed(): BinlogError {
  return new BinlogError(failure("closed", "the log is closed", "Open it again."));
}
