import { run } from "../../scripts/programs.ts";
import { WASM_TARGET, wasmEnvironment } from "../../scripts/toolchain.ts";
import { optimizeWasm } from "../../scripts/wasm.ts";
import type { Chromium, Stage } from "./browser.ts";

const FLOOR = "target/wasm/floor.wasm";

interface FloorExports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  consume(): bigint;
}

/** Builds `floor/` with the engine's own compiler and flags. */
export function buildFloor(): void {
  const env = wasmEnvironment();
  const crate = ["--manifest-path", "tests/bench/floor/Cargo.toml"];
  run("cargo", ["build", "--quiet", "--release", "--target", WASM_TARGET, ...crate], { env });
  optimizeWasm(`target/wasm/${WASM_TARGET}/release/binlogscope_floor.wasm`, FLOOR, env);
}

async function runFloor({ files, secondsOf }: Stage, url: string) {
  const { instance } = await WebAssembly.instantiateStreaming(fetch(url));
  const { memory, reserve, consume } = instance.exports as unknown as FloorExports;
  let inflatedBytes = 0;
  const seconds = await secondsOf(async () => {
    const reader = new Blob(files).stream().getReader({ mode: "byob" });
    let chunk = await reader.read(new Uint8Array(2 << 20));
    while (!chunk.done) {
      const address = reserve(chunk.value.length);
      new Uint8Array(memory.buffer).set(chunk.value, address);
      inflatedBytes = Number(consume());
      chunk = await reader.read(new Uint8Array(chunk.value.buffer));
    }
  });
  return { seconds, inflatedBytes };
}

/** Reads, checksums and inflates a log on one thread of the browser, and does nothing else. */
export const measureFloor = (browser: Chromium, path: string) =>
  browser.withPackage([path], runFloor, `/${FLOOR}`);
