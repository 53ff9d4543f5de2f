import type { Filter, SortKey } from "binlogscope";
import { useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import { navigate, useZone } from "../address/navigation";
import { moveByKey } from "../charts/pointing";
import { NoMatch } from "../filter/no-match";
import { pixels } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { ErrorNotice } from "../ui/notice";
import { type Sorting, sortBy } from "../ui/sorting";
import { SortTitle } from "../ui/table";
import { showTransaction } from "./link";
import { listColumns } from "./list-columns";
import { Pages } from "./pages";
import { useScrolling } from "./use-scrolling";

interface ListProps {
  filter: Filter;
  sorting: Sorting<SortKey>;
  onSort: (sorting: Sorting<SortKey>) => void;
  selected: number | undefined;
  /** A row to bring into view; each new object is a new request. */
  jump: { row: number } | null;
}

export function TransactionList({ filter, sorting, onSort, selected, jump }: ListProps) {
  const opened = useOpened();
  const columns = listColumns(opened, useZone());
  const [, redraw] = useReducer((count: number, _: void) => count + 1, 0);
  // A zstd file of one frame would be unwrapped from its start for each page.
  const statements = opened.whole.files.every(
    ({ wrapper, archive }) => wrapper !== "zstd" && !archive?.endsWith("zst"),
  );
  const question = JSON.stringify([filter, sorting]);
  const pages = useMemo(
    () =>
      new Pages((start, count) => opened.log.list({ filter, ...sorting, start, count, statements }), redraw),
    [question, opened.whole],
  );
  // While a log grows, the list keeps its place.
  const lastTotal = useRef(0);
  const total = (lastTotal.current = pages.total ?? lastTotal.current);
  const { scrolling, top, moveTo, viewportProps } = useScrolling(total);
  const [active, setActive] = useState(0);
  const rows = scrolling.rowsAt(top);

  const activate = (row: number) => {
    setActive(row);
    moveTo(scrolling.revealing(row, top));
  };
  useLayoutEffect(() => activate(0), [question]);
  useLayoutEffect(() => {
    if (jump && total > 0) activate(jump.row);
  }, [jump, total > 0]);
  useLayoutEffect(() => pages.want(rows));

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget) return;
    if (event.key === "Enter") showTransaction(pages.at(active)?.id);
    const row = moveByKey(event.key, active, total, Math.floor(scrolling.visibleRows));
    if (row === null) return;
    event.preventDefault();
    activate(row);
    const next = pages.at(row);
    if (selected !== undefined && next) navigate({ transaction: next.id }, { replace: true });
  };

  return (
    <>
      {pages.error !== undefined && <ErrorNotice error={pages.error} />}
      {pages.total === 0 && <NoMatch />}
      <div
        class="list"
        hidden={pages.total === 0 || pages.error !== undefined}
        role="grid"
        aria-label="Transactions"
        aria-rowcount={total + 1}
        aria-busy={pages.total === null}
        aria-activedescendant={rows.includes(active) ? `row-${String(active)}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        {...viewportProps}
      >
        <div class="list-row list-head" role="row" aria-rowindex={1}>
          {columns.map(({ name, title, sort: key }) => {
            const sort =
              key &&
              sortBy(key, key === "position" || key === "time" ? "ascending" : "descending", sorting, onSort);
            return (
              <div key={name} class={`in-${name}`} role="columnheader" aria-sort={sort?.order ?? undefined}>
                <SortTitle title={title} sort={sort} />
              </div>
            );
          })}
        </div>
        <div role="rowgroup" style={{ height: pixels(scrolling.contentPixels) }}>
          <div
            class="list-window"
            style={{ height: pixels(Math.min(total, scrolling.visibleRows) * scrolling.rowPixels) }}
          >
            <div style={{ translate: `0 ${pixels(Math.round(-(top % 1) * scrolling.rowPixels))}` }}>
              {rows.map((row) => {
                const transaction = pages.at(row);
                return (
                  <div
                    key={row}
                    id={`row-${String(row)}`}
                    class={`list-row ${row === active ? "active" : ""}`}
                    role="row"
                    aria-rowindex={row + 2}
                    aria-selected={transaction !== undefined && transaction.id === selected}
                    onClick={() => {
                      setActive(row);
                      if (transaction) showTransaction(transaction.id);
                    }}
                  >
                    {columns.map(({ name, cell }) => (
                      <div key={name} class={`in-${name}`} role="gridcell">
                        {transaction && cell(transaction)}
                      </div>
                    ))}
                  </div>
                );
              })}
            </div>
          </div>
        </div>
      </div>
    </>
  );
}
