/** The entry of every worker. It has no imports once bundled, so it runs as a classic worker and as a module. */

import type { FromEngine, Port, StartMessage, ToEngine } from "./messages.ts";
import { nodeModule } from "./node.ts";
import { initSync } from "./wasm/binlogscope.js";
import { serveEngine } from "./worker/engine.ts";
import { serveHelper } from "./worker/helper.ts";

interface Parent extends Port<FromEngine> {
  onmessage: ((event: MessageEvent<StartMessage | ToEngine>) => void) | null;
}

function listen(parent: Parent): void {
  let receive: ((message: ToEngine) => void) | undefined;
  parent.onmessage = ({ data: message }) => {
    if (message.type !== "start") return receive?.(message);
    const { memory } = initSync({ module: message.wasm });
    if (message.port) serveHelper(message.port, memory);
    else receive = serveEngine(parent, memory, message.cores);
  };
}

if (typeof self === "undefined") {
  void nodeModule("worker_threads").then(({ parentPort }) => listen(parentPort as unknown as Parent));
} else {
  // The caller hears of a worker's uncaught errors, but not of its unhandled rejections.
  self.addEventListener("unhandledrejection", (event) => reportError(event.reason));
  listen(self as unknown as Parent);
}
