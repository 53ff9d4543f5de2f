import type { Assets } from "./assets.ts";
import { checkOptions } from "./check.ts";
import { Connection } from "./connection.ts";
import { Log, type SchemaOptions } from "./log.ts";
import {
  type OneOrMany,
  resolveDumps,
  resolveFiles,
  resolveKeys,
  type Schema,
  type Source,
  type SourceHandle,
} from "./sources.ts";
import { coreCount } from "./thread.ts";

/** Each costs memory while it waits, and more are started when a log needs them. */
const MOST_WARM_HELPERS = 4;

export interface OpenOptions extends Assets, SchemaOptions {
  /** The output of `mysqldump --no-data`, or mydumper's files, for column names and keys. */
  schema?: OneOrMany<Schema>;
  /** The server's key files, for encrypted logs. One that is among the logs is found too. */
  keyring?: OneOrMany<Source>;
  /** Of MariaDB's key file: the passphrase itself, or the bytes of a file with it. */
  keyringPassphrase?: string | Uint8Array | Blob;
  /** How many workers decode. By default up to one per core and at most 8, as far as the log is worth it. */
  workers?: number;
}

const checkOpenOptions = (options: unknown) =>
  checkOptions(options, [
    "schema",
    "schemaTime",
    "keyring",
    "keyringPassphrase",
    "workers",
    "signal",
    "onProgress",
    "wasmUrl",
    "workerUrl",
  ]);

let warm: { connection: Connection; assets: Assets } | undefined;

const sameAssets = (a: Assets, b: Assets) =>
  String(a.wasmUrl) === String(b.wasmUrl) && String(a.workerUrl) === String(b.workerUrl);

/** Compiles the engine and starts its workers, so that the next `open` with these assets need not wait for that. */
export function prewarm(assets: Assets = {}): void {
  checkOpenOptions(assets);
  const connection = connect(assets);
  warm = { connection, assets };
  void coreCount().then((cores) => connection.warm(cores > 1 ? Math.min(cores, MOST_WARM_HELPERS) : 0));
}

function connect(assets: Assets): Connection {
  const waiting = warm;
  warm = undefined;
  if (waiting?.connection.isAlive && sameAssets(waiting.assets, assets)) return waiting.connection;
  void waiting?.connection.end();
  return new Connection({ wasmUrl: assets.wasmUrl, workerUrl: assets.workerUrl });
}

/**
 * Reads binlogs or relay logs, in any order, as one timeline. Damage is listed in the summary's `problems`;
 * this rejects only if nothing can be read. With no files it gives an empty log, on which the reorder buffer's
 * scenario and traces can run.
 */
export async function open(
  sources: OneOrMany<Source | SourceHandle>,
  options: OpenOptions = {},
): Promise<Log> {
  checkOpenOptions(options);
  const { signal, onProgress, workers, schema = [], schemaTime } = options;
  const given = await Promise.all([
    resolveFiles(sources),
    resolveDumps(schema),
    resolveKeys(options.keyring, options.keyringPassphrase),
  ]);
  const files = given.flat();
  signal?.throwIfAborted();
  const connection = connect(options);
  try {
    const isEmptyList = given[0].length === 0 && typeof sources !== "string";
    const command = { type: "open", schemaTime } as const;
    if (!isEmptyList) await connection.call({ command, files, workers, signal, onProgress });
    return new Log(connection, files, workers);
  } catch (error) {
    await connection.end();
    throw error;
  }
}
