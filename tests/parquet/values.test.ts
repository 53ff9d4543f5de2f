/** Every cell of the `values` logs, as DuckDB reads it from Parquet, against the server's SELECT. */

import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { output, ROOT } from "../../scripts/programs.ts";
import { pythonWith } from "../../scripts/python.ts";
import { binlogscope } from "../servers/harness/index.ts";

const FOLDER = process.env.VALUES_FOLDER ?? join(ROOT, "tests/fixtures");
const LOGS = readdirSync(FOLDER).filter((name) => /-values-.*\.binlog$/.test(name));
const python = join(pythonWith("duckdb"), "python");

const withoutZeros = (text) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);

/** A value of the server's, or of DuckDB's, in a form that both have. */
function comparable(text, type, comparison) {
  if (text === null) return null;
  if (type === "FLOAT") return Math.fround(Number(text));
  if (type === "DOUBLE") return Number(text);
  if (/^DECIMAL|INT/.test(type)) {
    const [, sign, hours, minutes, seconds, fraction = ""] =
      /^(-?)(\d+):(\d\d):(\d\d)\.?(\d+)?$/.exec(text) ?? [];
    if (!hours) return text.replace(/^(-?)0*(?=\d)/, "$1").replace(/^(-?)\./, "$10.");
    return `${sign}${((hours * 60 + +minutes) * 60 + +seconds) * 1e6 + Number(fraction.padEnd(6, "0"))}`;
  }
  // DuckDB spells the year 0 as 1 BC.
  if (/^(TIMESTAMP|DATE)/.test(type)) return withoutZeros(text.replace(/^0001(-\d\d-\d\d) \(BC\)/, "0000$1"));
  // VECTOR_TO_STRING has six digits and an exponent.
  const isVector = comparison === "json" && /^\[[-\d.e+, ]+\]$/.test(text) && !text.includes(" ");
  return isVector ? JSON.parse(text).map(Math.fround) : text;
}

test.each(LOGS)("%s", async (name) => {
  const [path, archive] = [join(FOLDER, name), mkdtempSync(join(tmpdir(), "binlogscope-parquet-"))];
  onTestFinished(() => rmSync(archive, { recursive: true }));
  const dump = path.replace(".binlog", ".schema.sql");
  await binlogscope("rows", path, "--parquet", archive, ...(existsSync(dump) ? ["--schema", dump] : []));
  const tables = JSON.parse(output(python, [join(import.meta.dirname, "final_rows.py"), archive]));

  const { final } = JSON.parse(readFileSync(path.replace(".binlog", ".json"), "utf8"));
  const wrong = [];
  for (const [table, { rows, compare }] of Object.entries(final)) {
    expect(Object.keys(tables[table]).sort()).toEqual(Object.keys(rows).sort());
    for (const [id, row] of Object.entries(rows)) {
      for (const [column, expected] of Object.entries(row)) {
        const [type, got] = tables[table][id][column];
        const [ours, theirs] = [got, expected].map((text) => comparable(text, type, compare[column]));
        const isFit = type !== "unfit" || /^\d{4}-(00|\d\d-00|02-(29|3))/.test(expected);
        if (!isFit || JSON.stringify(ours) !== JSON.stringify(theirs))
          wrong.push({ table, id, column, type, got, expected });
      }
    }
  }
  expect(wrong.slice(0, 10)).toEqual([]);
});
