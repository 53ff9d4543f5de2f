import { readFileSync } from "node:fs";
import { commandPath } from "../servers/harness/index.ts";
import { benchFile, BULK_SCHEMA } from "./files.ts";
import { peakMemory } from "./native.ts";
import { atMost, MIB, table } from "./report.ts";
import type { Section } from "./section.ts";

/** Work that must not grow with the size of a transaction. */
export const memory: Section = async ({ browser }) => {
  const [giant, bulk] = [await benchFile("giant-zstd"), await benchFile("bulk")];
  const print = table("Work", "Measured as", "Peak");
  const row = (work: string, kind: string, bytes: number, limit: number) =>
    print(work, kind, ...atMost(bytes / MIB, limit, " MiB"));
  const [wasm, resident] = ["wasm memory, all workers", "resident memory of the command"];

  row("Open giant-zstd", wasm, (await browser.open([giant])).memory, 64);
  row("Open giant-zstd", resident, await peakMemory(commandPath(), "summary", giant), 64);
  row("Rows of bulk as JSON", wasm, (await browser.export(bulk, { format: "rowsJson" })).memory, 128);
  row("Rows of bulk as JSON", resident, await peakMemory(commandPath(), "rows", "--json", bulk), 128);
  // The table was created before the log began, and SQL needs the names of its columns.
  const schema = readFileSync(BULK_SCHEMA, "utf8");
  row("Undo SQL for bulk", wasm, (await browser.export(bulk, { format: "undoSql", schema })).memory, 128);
  const undo = ["sql", "--undo", "--schema", BULK_SCHEMA, bulk];
  row("Undo SQL for bulk", resident, await peakMemory(commandPath(), ...undo), 128);
};
