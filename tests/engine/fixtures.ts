import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type * as Package from "binlogscope";

/** The built package: a worker cannot run TypeScript. */
export const built = (await import(new URL("../../lib/index.js", import.meta.url).href)) as typeof Package;

export const fixturePath = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

export const SAMPLE = fixturePath("../../web/app/sample.binlog");

interface Answers {
  transactions: { offset: number; bytes: number; gtid: string | null; rows: number }[];
}

export function serverAnswers(name: string): Answers {
  return JSON.parse(readFileSync(fixturePath(`${name}.json`), "utf8")) as Answers;
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
