/** A worker of the pool. It does each lane's jobs in order, and stalls a lane whose outputs are not taken. */

import { isFailure } from "../error.ts";
import type { Bytes, FromHelper, ToHelper } from "../messages.ts";
import { Helper } from "../wasm/binlogscope.js";
import { Buffers } from "./buffers.ts";

interface Lane {
  helper: Helper;
  jobs: { batch: Bytes; chunk: Bytes }[];
  credits: number;
}

export function serveHelper(engine: MessagePort, memory: WebAssembly.Memory): void {
  const lanes = new Map<number, Lane>();
  const outputs = new Buffers();

  function post(lane: number, output: FromHelper["output"], spare?: ArrayBuffer): void {
    const message: FromHelper = { lane, output, spare, memory: memory.buffer.byteLength };
    engine.postMessage(message, [...(isFailure(output) ? [] : [output.buffer]), ...(spare ? [spare] : [])]);
  }

  function work(number: number, lane: Lane): void {
    while (lane.credits > 0 && (lane.helper.busy || lane.jobs.length > 0)) {
      const job = lane.helper.busy ? undefined : lane.jobs.shift();
      if (job) lane.helper.load(job.batch, job.chunk);
      lane.credits--;
      post(number, lane.helper.work(outputs) as Bytes, job?.chunk.buffer);
    }
  }

  function follow(message: ToHelper): void {
    if (message.type === "open") {
      lanes.set(message.lane, {
        helper: new Helper(message.task, message.plan),
        jobs: [],
        credits: message.outputsAhead,
      });
    }
    const lane = lanes.get(message.lane);
    if (!lane) return;
    if (message.type === "close") {
      lanes.delete(message.lane);
      return lane.helper.free();
    }
    if (message.type === "job") lane.jobs.push(message);
    if (message.type === "consumed") {
      lane.credits++;
      outputs.give(message.spare);
    }
    work(message.lane, lane);
  }

  engine.onmessage = ({ data }: MessageEvent<ToHelper>) => {
    try {
      follow(data);
    } catch (thrown) {
      if (!isFailure(thrown)) throw thrown;
      post(data.lane, thrown);
    }
  };
}
