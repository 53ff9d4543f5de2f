/** Starts a worker, the same way for a browser and for Node. */

import type { TransferListItem } from "node:worker_threads";
import { type Assets, nodeLocation } from "./assets.ts";
import { messageOf } from "./error.ts";
import type { FromEngine, Port, StartMessage, ToEngine } from "./messages.ts";
import { IN_NODE, nodeModule } from "./node.ts";

export interface Thread extends Port<StartMessage | ToEngine> {
  /** Whether it keeps Node's process alive. */
  hold(held: boolean): void;
  stop(): Promise<void>;
}

export interface Listener {
  onMessage(message: FromEngine): void;
  onDeath(message: string): void;
}

function inBrowser({ workerUrl }: Assets, listener: Listener): Thread {
  // Bundlers look for exactly the second form.
  const worker = workerUrl
    ? new Worker(workerUrl)
    : new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<FromEngine>) => listener.onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    listener.onDeath(event.message || "its script could not be loaded");
  };
  return {
    postMessage: (message, transfer = []) => worker.postMessage(message, transfer),
    hold: () => undefined,
    stop: () => Promise.resolve(worker.terminate()),
  };
}

async function inNode({ workerUrl }: Assets, listener: Listener): Promise<Thread> {
  const threads = await nodeModule("worker_threads");
  const script = nodeLocation(workerUrl ?? new URL("./worker.ts", import.meta.url));
  // The process's own flags, such as --input-type, are not valid for every worker.
  const worker = new threads.Worker(script, { execArgv: [] });
  worker.on("message", (message: FromEngine) => listener.onMessage(message));
  worker.on("error", (error) => listener.onDeath(messageOf(error)));
  worker.on("exit", (code) => listener.onDeath(`it exited with status ${String(code)}`));
  worker.unref();
  return {
    postMessage: (message, transfer) => worker.postMessage(message, transfer as TransferListItem[]),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    stop: async () => void (await worker.terminate()),
  };
}

export async function startThread(assets: Assets, listener: Listener): Promise<Thread> {
  return IN_NODE ? inNode(assets, listener) : inBrowser(assets, listener);
}

export async function coreCount(): Promise<number> {
  return IN_NODE ? (await nodeModule("os")).availableParallelism() : navigator.hardwareConcurrency;
}
