import { type Log, type OpenOptions, open, prewarm } from "binlogscope";
import workerSource from "virtual:worker-source";
import wasmUrl from "../../engine/wasm/binlogscope_bg.wasm?url";
import parquetUrl from "../../engine/wasm/parquet_bg.wasm?url";
import sampleUrl from "../sample.binlog?url";

// Only a worker made from a Blob runs from file://, and only such a worker inherits the page's
// Content-Security-Policy. In the one-file page the assets' URLs are data: URLs.
const assets = {
  workerUrl: URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" })),
  wasmUrl: new URL(wasmUrl, location.href).href,
};

export const parquetWasmUrl = new URL(parquetUrl, location.href).href;

/** Starts the workers and compiles the engine while the user is still looking for the file. */
export function warmEngine(): void {
  prewarm(assets);
}

export function openLog(files: File[] | FileSystemHandle[], options: OpenOptions): Promise<Log> {
  return open(files, { ...options, ...assets });
}

export async function fetchSample(): Promise<File> {
  const response = await fetch(sampleUrl);
  if (!response.ok) throw new Error(`The sample could not be loaded: HTTP ${String(response.status)}`);
  return new File([await response.blob()], "sample.binlog");
}
