/** The engine's end of its helpers. Several pipelines may use them at once, each through its own lanes. */

import { isFailure } from "../error.ts";
import type { Bytes, FromHelper, Port, ToHelper } from "../messages.ts";
import { Queue } from "../queue.ts";
import { Buffers } from "./buffers.ts";

/** As `crates/wasm/src/host.rs` declares it. */
export interface HelperPool {
  send(worker: number, batch: Bytes, chunk: Bytes): void;
  /** The bytes are valid until the next call. */
  receive(worker: number): Promise<Bytes>;
  close(): void;
}

export class Helpers {
  readonly chunks = new Buffers();
  /** Buffers of outputs that have been read, on their way back to whoever fills the next. */
  readonly pieces = new Buffers();
  /** When a helper was last heard, which shows that other messages had their turn too. */
  heardAt = 0;
  private readonly helpers: { port: Port<ToHelper>; memory: number }[] = [];
  private readonly outputs = new Map<number, Queue<FromHelper["output"]>>();
  private nextLane = 0;

  /** `start` starts a helper that listens on the port. Until it does, messages wait there. */
  constructor(private readonly start: (port: MessagePort) => void) {}

  get memory(): number {
    return this.helpers.reduce((sum, helper) => sum + helper.memory, 0);
  }

  ensure(count: number): void {
    while (this.helpers.length < count) {
      const { port1, port2 } = new MessageChannel();
      const helper = { port: port1, memory: 0 };
      port1.onmessage = ({ data }: MessageEvent<FromHelper>) => {
        [helper.memory, this.heardAt] = [data.memory, performance.now()];
        this.chunks.give(data.spare);
        this.outputs.get(data.lane)?.push(data.output);
      };
      this.helpers.push(helper);
      this.start(port2);
    }
  }

  private post(worker: number, message: ToHelper, transfer?: Transferable[]): void {
    this.helpers[worker]?.port.postMessage(message, transfer);
  }

  pool(task: string, plan: Bytes, count: number, outputsAhead: number): HelperPool {
    this.ensure(count);
    const first = this.nextLane;
    this.nextLane += count;
    const workers = Array.from({ length: count }, (_, worker) => worker);
    for (const worker of workers) {
      this.outputs.set(first + worker, new Queue());
      this.post(worker, { type: "open", lane: first + worker, task, plan, outputsAhead });
    }
    let last: Bytes | undefined;
    return {
      send: (worker, batch, chunk) =>
        this.post(worker, { type: "job", lane: first + worker, batch, chunk }, [batch.buffer, chunk.buffer]),
      receive: async (worker) => {
        const output = (await this.outputs.get(first + worker)?.shift()) ?? new Uint8Array();
        if (isFailure(output)) throw output;
        this.pieces.give(last?.buffer);
        const spare = this.pieces.takeSpare();
        this.post(worker, { type: "consumed", lane: first + worker, spare }, spare && [spare]);
        return (last = output);
      },
      close: () => {
        for (const worker of workers) {
          this.outputs.delete(first + worker);
          this.post(worker, { type: "close", lane: first + worker });
        }
      },
    };
  }
}
