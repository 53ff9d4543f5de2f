/** Node's own modules, loaded so that no bundler for the browser tries to resolve them. */

import type * as plainFs from "node:fs";
import type * as fs from "node:fs/promises";
import type * as os from "node:os";
import type * as path from "node:path";
import type * as threads from "node:worker_threads";

interface Modules {
  fs: typeof plainFs;
  "fs/promises": typeof fs;
  os: typeof os;
  path: typeof path;
  worker_threads: typeof threads;
}

export const IN_NODE = typeof Worker === "undefined" && typeof process === "object";

export function nodeModule<Name extends keyof Modules>(name: Name): Promise<Modules[Name]> {
  const specifier = `node:${name}`;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier) as Promise<Modules[Name]>;
}
