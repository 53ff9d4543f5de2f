import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../format/numbers";
import { IconButton } from "./icon";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** A "number" is aligned right; a "wide" column takes the spare width and clips its text. */
  kind?: "number" | "wide";
  sort?: Sort;
}

export interface Sort {
  order: "ascending" | "descending" | null;
  onSort: () => void;
}

export function SortTitle({ title, sort }: { title: string; sort: Sort | undefined }) {
  if (!sort) return <>{title}</>;
  return (
    <button type="button" class={`sort ${sort.order ?? ""}`} onClick={sort.onSort}>
      {title}
    </button>
  );
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  isCurrent?: (row: Row) => boolean;
}

export function Table<Row>({ label, columns, rows, isCurrent }: TableProps<Row>) {
  return (
    <div class="table-frame" tabIndex={0} role="group" aria-label={label}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, kind, sort }) => (
              <th key={title} scope="col" class={kind} aria-sort={sort?.order ?? undefined}>
                <SortTitle title={title} sort={sort} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} class={isCurrent?.(row) ? "current" : undefined}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} class={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  /** What is paged, in the plural. */
  what: string;
  start: number;
  size: number;
  total: number;
  onMove: (start: number) => void;
}

export function Pager({ what, start, size, total, onMove }: PagerProps) {
  if (total <= size) return null;
  const pages = Math.ceil(total / size);
  const moveTo = (page: number) => {
    if (Number.isFinite(page)) onMove((Math.max(1, Math.min(pages, Math.floor(page))) - 1) * size);
  };
  const page = Math.floor(start / size) + 1;
  return (
    <div class="pager">
      <span class="muted">
        {formatCount(start + 1)}–{formatCount(Math.min(total, start + size))} of {formatCount(total)} {what}
      </span>
      <IconButton
        icon="previous"
        label={`Previous ${what}`}
        disabled={page <= 1}
        onClick={() => {
          moveTo(page - 1);
        }}
      />
      <input
        type="number"
        aria-label={`Page of ${what}`}
        min={1}
        max={pages}
        value={page}
        onChange={(event) => {
          moveTo(event.currentTarget.valueAsNumber);
        }}
      />
      <span class="muted">of {formatCount(pages)}</span>
      <IconButton
        icon="next"
        label={`Next ${what}`}
        disabled={page >= pages}
        onClick={() => {
          moveTo(page + 1);
        }}
      />
    </div>
  );
}

/** A table of rows that are all at hand, a page at a time. */
export function PagedTable<Row>({
  what,
  size,
  rows,
  ...table
}: TableProps<Row> & Pick<PagerProps, "what" | "size">) {
  const [wanted, setWanted] = useState(0);
  const start = wanted < rows.length ? wanted : 0;
  return (
    <>
      <Table {...table} rows={rows.slice(start, start + size)} />
      <Pager what={what} start={start} size={size} total={rows.length} onMove={setWanted} />
    </>
  );
}
