export type { Assets } from "./assets.ts";
export type { CallOptions } from "./connection.ts";
export { BinlogError } from "./error.ts";
export type { Log } from "./log.ts";
export type { Progress } from "./messages.ts";
export { open, type OpenOptions, prewarm } from "./open.ts";
export type { Schema, Source } from "./sources.ts";
export type * from "./types.ts";
