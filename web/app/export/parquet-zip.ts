import type { Log, ParquetRequest, StreamOptions } from "binlogscope";
import { makeZip } from "client-zip";
import { parquetWasmUrl } from "../opening/engine";

export function parquetZip(log: Log, request: ParquetRequest, { signal, onProgress }: StreamOptions) {
  async function* members() {
    for await (const { path, bytes } of log.parquetFiles(request, { signal, onProgress, parquetWasmUrl }))
      yield { name: path, input: bytes };
  }
  return makeZip(members()) as ReadableStream<Uint8Array<ArrayBuffer>>;
}
