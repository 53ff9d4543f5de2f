/** Finds the wasm and the worker's script. */

import { BinlogError, failure, messageOf } from "./error.ts";
import { IN_NODE, nodeModule } from "./node.ts";

export interface Assets {
  /** Where `binlogscope_bg.wasm` is, if not beside the package's code. */
  wasmUrl?: string | URL;
  /** Where `worker.js` is, if not beside the package's code. It is self-contained, so a Blob URL works. */
  workerUrl?: string | URL;
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Node takes a `file:` URL only as an object, and a string as a path. */
export function nodeLocation(location: string | URL): string | URL {
  return String(location).startsWith("file:") ? new URL(location) : location;
}

async function compile(url: string | URL): Promise<WebAssembly.Module> {
  if (IN_NODE && !/^(https?|data):/.test(String(url))) {
    const { readFile } = await nodeModule("fs/promises");
    return WebAssembly.compile(await readFile(nodeLocation(url)));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${String(response.status)}`);
  // Not compileStreaming, which fails on the many static servers that lack wasm's media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Compiled once and shared by all workers, which then also share the optimized code. */
export function loadWasm(url: string | URL): Promise<WebAssembly.Module> {
  const key = String(url);
  const module =
    compiled.get(key) ??
    compile(url).catch((thrown: unknown) => {
      compiled.delete(key);
      const remedy = "Check wasmUrl, and that this browser has WebAssembly with SIMD.";
      throw new BinlogError(failure("noEngine", `the wasm cannot be loaded: ${messageOf(thrown)}`, remedy));
    });
  compiled.set(key, module);
  return module;
}
