/** Parquet files, as the caller gets them. */

import type { CallOptions } from "./connection.ts";
import type { Bytes } from "./messages.ts";

const LINE_FEED = 10;

export interface ParquetOptions extends CallOptions {
  /** Where `parquet_bg.wasm` is, if not beside the package's code. */
  parquetWasmUrl?: string | URL;
}

export interface ParquetFile {
  /** `SCHEMA/TABLE/NAME.parquet`. No part of it leads outside its folder. */
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export const defaultParquetWasmUrl = () => new URL("./wasm/parquet_bg.wasm", import.meta.url);

/** The worker sends a file as its path, a line feed and its content. */
export function parquetFileOf(output: Bytes): ParquetFile {
  const end = output.indexOf(LINE_FEED);
  return { path: new TextDecoder().decode(output.subarray(0, end)), bytes: output.subarray(end + 1) };
}
