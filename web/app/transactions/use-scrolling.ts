import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Scrolling } from "./scrolling";

/** Keeps the top row of a virtual list in step with its element's scrollbar, wheel and size. */
export function useScrolling(total: number) {
  const viewport = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ row: 32, viewport: 0 });
  const [wantedTop, setTop] = useState(0);
  const placedAt = useRef(0);
  const scrolling = new Scrolling(total, size.row, size.viewport);
  const top = scrolling.clamp(wantedTop);

  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element) return;
    // The style sheet sets the rows' height as the list's line height. The heading takes one row.
    const measure = () => {
      const row = parseFloat(getComputedStyle(element).lineHeight);
      setSize({ row, viewport: Math.max(0, element.clientHeight - row) });
    };
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    measure();
    return () => resizes.disconnect();
  }, []);

  const moveTo = (row: number) => {
    const element = viewport.current;
    if (!element) return;
    setTop(scrolling.clamp(row));
    element.scrollTop = scrolling.scrollPixelsAt(scrolling.clamp(row));
    placedAt.current = element.scrollTop;
  };

  const onScroll = () => {
    const scrollTop = viewport.current?.scrollTop ?? 0;
    // The scrollbar is coarser than the rows, so our own move must not be read back from it.
    if (scrollTop === placedAt.current) return;
    placedAt.current = scrollTop;
    setTop(scrolling.topAt(scrollTop));
  };

  // On a scaled scrollbar the browser's own wheel step would leap over hundreds of rows.
  const onWheel = (event: WheelEvent) => {
    if (!scrolling.scaled || event.ctrlKey) return;
    event.preventDefault();
    const rowsPerUnit = [1 / size.row, 1, scrolling.visibleRows][event.deltaMode] ?? 1;
    moveTo(top + event.deltaY * rowsPerUnit);
  };

  return { scrolling, top, moveTo, viewportProps: { ref: viewport, onScroll, onWheel } };
}
