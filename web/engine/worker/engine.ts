/** The worker that owns the index and answers calls. */

import { isFailure } from "../error.ts";
import type { CallMessage, Command, FromEngine, Port, ToEngine } from "../messages.ts";
import { Engine } from "../wasm/binlogscope.js";
import { parquetMemory } from "./parquet.ts";
import { Helpers } from "./pool.ts";
import { Host } from "./host.ts";
import { removeStaleSpills } from "./spill.ts";

export function serveEngine(
  caller: Port<FromEngine>,
  memory: WebAssembly.Memory,
  cores: number,
): (message: ToEngine) => void {
  removeStaleSpills().catch(() => undefined);
  const engine = new Engine();
  const helpers = new Helpers((port) => caller.postMessage({ type: "needHelper", port }, [port]));
  const calls = new Map<number, { host: Host; over: Promise<void>; changesLog: boolean }>();
  /** Changing the log needs the log to itself, so calls wait for it and it for them. */
  let exclusive: Promise<unknown> = Promise.resolve();

  function start(command: Command, host: Host): unknown {
    if (command.type === "ask") return engine.ask(command.name, command.json, host);
    if (command.type === "mapDatabase") return engine.mapDatabase(command.from, command.to);
    return command.type === "extend" ? engine.extend(host) : engine[command.type](command.schemaTime, host);
  }

  async function answer({ id, command }: CallMessage, host: Host): Promise<void> {
    await exclusive;
    try {
      const json = (await start(command, host)) as string | undefined;
      await host.flush();
      caller.postMessage({
        type: "answer",
        id,
        json,
        memory: memory.buffer.byteLength + helpers.memory + parquetMemory(),
      });
    } catch (thrown) {
      if (!isFailure(thrown)) throw thrown;
      caller.postMessage({ type: "failed", id, failure: thrown });
    } finally {
      calls.delete(id);
      await host.close();
    }
  }

  function begin(call: CallMessage): void {
    const host = new Host(call, caller, helpers, cores);
    const changesLog = call.command.type !== "ask" && call.command.type !== "open";
    if (changesLog) {
      for (const running of calls.values()) if (!running.changesLog) running.host.cancel();
      exclusive = Promise.all([...calls.values()].map((running) => running.over));
    }
    const over = answer(call, host);
    if (changesLog) exclusive = over;
    calls.set(call.id, { host, over, changesLog });
  }

  return (message) => {
    switch (message.type) {
      case "call":
        return begin(message);
      case "warm":
        return helpers.ensure(message.helpers);
      case "cancel":
        return calls.get(message.id)?.host.cancel();
      case "consumed":
        return calls.get(message.id)?.host.consumed(message.spare);
      case "bytes":
        return calls.get(message.id)?.host.arrivals.push(message.bytes);
    }
  };
}
