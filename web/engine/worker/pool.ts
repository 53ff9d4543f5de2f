/** The engine's end of its helpers. Several pipelines may use them at once, each through its own lanes. */

import { BinlogError, isFailure } from "../error.ts";
import type { Bytes, FromHelper, ToHelper } from "../messages.ts";
import { Queue } from "../queue.ts";
import { Buffers } from "./buffers.ts";

/** As `crates/wasm/src/host.rs` declares it. */
export interface HelperPool {
  send(worker: number, batch: Bytes, chunk: Bytes): void;
  receive(worker: number): Promise<Bytes>;
  close(): void;
}

/** A helper that may not have been started yet. */
class Helper {
  memory = 0;
  private port: MessagePort | undefined;
  private readonly unsent: [ToHelper, Transferable[]][] = [];

  connect(port: MessagePort): void {
    this.port = port;
    for (const [message, transfer] of this.unsent.splice(0)) port.postMessage(message, transfer);
  }

  post(message: ToHelper, transfer: Transferable[] = []): void {
    if (this.port) this.port.postMessage(message, transfer);
    else this.unsent.push([message, transfer]);
  }
}

export class Helpers {
  readonly buffers = new Buffers();
  private readonly helpers: Helper[] = [];
  private readonly outputs = new Map<number, Queue<FromHelper["output"]>>();
  private connected = 0;
  private nextLane = 0;

  constructor(private readonly askFor: (count: number) => void) {}

  get memory(): number {
    return this.helpers.reduce((sum, helper) => sum + helper.memory, 0);
  }

  private helper(number: number): Helper {
    return (this.helpers[number] ??= new Helper());
  }

  add(port: MessagePort): void {
    const helper = this.helper(this.connected++);
    port.onmessage = ({ data }: MessageEvent<FromHelper>) => {
      helper.memory = data.memory;
      if (data.spare) this.buffers.give(data.spare);
      this.outputs.get(data.lane)?.push(data.output);
    };
    helper.connect(port);
  }

  pool(task: string, plan: Bytes, count: number): HelperPool {
    if (count > this.connected) this.askFor(count);
    const first = this.nextLane;
    this.nextLane += count;
    const workers = Array.from({ length: count }, (_, worker) => worker);
    for (const worker of workers) {
      this.outputs.set(first + worker, new Queue());
      this.helper(worker).post({ type: "open", lane: first + worker, task, plan });
    }
    return {
      send: (worker, batch, chunk) =>
        this.helper(worker).post({ type: "job", lane: first + worker, batch, chunk }, [
          batch.buffer,
          chunk.buffer,
        ]),
      receive: async (worker) => {
        const output = (await this.outputs.get(first + worker)?.shift()) ?? new Uint8Array();
        if (isFailure(output)) throw new BinlogError(output);
        this.helper(worker).post({ type: "consumed", lane: first + worker });
        return output;
      },
      close: () => {
        for (const worker of workers) {
          this.outputs.delete(first + worker);
          this.helper(worker).post({ type: "close", lane: first + worker });
        }
      },
    };
  }
}
