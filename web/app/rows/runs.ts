import type { GridRow, GridTable } from "binlogscope";

/** Neighbouring rows of one table and statement, which share a heading. */
export interface RowRun {
  table: GridTable;
  statement: number | null;
  rows: GridRow[];
  /** The place of its first row among all. */
  start: number;
}

/** A run also ends before each place in `borders`. */
export function runsOf(rows: GridRow[], tables: GridTable[], borders: number[]): RowRun[] {
  const runs: RowRun[] = [];
  for (const [start, row] of rows.entries()) {
    const table = tables[row.table];
    const last = borders.includes(start) ? undefined : runs.at(-1);
    if (last && last.table === table && last.statement === row.statement) last.rows.push(row);
    else if (table) runs.push({ table, statement: row.statement, rows: [row], start });
  }
  return runs;
}

/** The places of the columns to show. Only updates have columns that can be left out. */
export function shownColumns({ table, rows }: RowRun, changedOnly: boolean): number[] {
  const all = table.columns.map((_, index) => index);
  if (!changedOnly || rows.some((row) => row.op !== "update")) return all;
  const changed = new Set(rows.flatMap((row) => row.changed));
  const keyless = !table.columns.some((column) => column.key);
  return all.filter((index) => changed.has(index) || table.columns[index]?.key || (keyless && index === 0));
}
