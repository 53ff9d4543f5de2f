/** The worker that owns the index and answers calls. */

import { isFailure } from "../error.ts";
import type { CallMessage, FromEngine, Port, ToEngine } from "../messages.ts";
import { Engine } from "../wasm/binlogscope.js";
import { Helpers } from "./pool.ts";
import { Surroundings } from "./surroundings.ts";

export function serveEngine(
  caller: Port<FromEngine>,
  memory: WebAssembly.Memory,
  cores: number,
): (message: ToEngine) => void {
  const engine = new Engine();
  const helpers = new Helpers((port) => caller.postMessage({ type: "needHelper", port }, [port]));
  const calls = new Map<number, { surroundings: Surroundings; over: Promise<void> }>();
  /** Setting the schema needs the log to itself, so calls wait for it and it for them. */
  let exclusive: Promise<unknown> = Promise.resolve();

  async function answer({ id, method, request }: CallMessage, surroundings: Surroundings): Promise<void> {
    await exclusive;
    try {
      const answer: unknown = await engine.call(method, request, surroundings);
      caller.postMessage({ type: "answer", id, answer, memory: memory.buffer.byteLength + helpers.memory });
    } catch (thrown) {
      if (!isFailure(thrown)) throw thrown;
      caller.postMessage({ type: "failed", id, failure: thrown });
    } finally {
      calls.delete(id);
      await surroundings.close();
    }
  }

  function begin(call: CallMessage): void {
    const surroundings = new Surroundings(call, caller, helpers, cores);
    if (call.method === "setSchema") {
      for (const running of calls.values()) running.surroundings.cancel();
      exclusive = Promise.all([...calls.values()].map((running) => running.over));
    }
    const over = answer(call, surroundings);
    if (call.method === "setSchema") exclusive = over;
    calls.set(call.id, { surroundings, over });
  }

  return (message) => {
    switch (message.type) {
      case "call":
        return begin(message);
      case "warm":
        return helpers.ensure(message.helpers);
      case "cancel":
        return calls.get(message.id)?.surroundings.cancel();
      case "consumed":
        return calls.get(message.id)?.surroundings.consumed(message.spare);
      case "bytes":
        return calls.get(message.id)?.surroundings.arrivals.push(message.bytes);
    }
  };
}
