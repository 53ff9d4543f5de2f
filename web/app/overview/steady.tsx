import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useFilter, zooms } from "../filter/use-filter";
import { pixels } from "../format/numbers";

/** Keeps its height from a zoom until the zoom is taken off, so that the charts below stay under the pointer. */
export function Steady({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const { startTime, stopTime } = useFilter();
  const isZoomed = (startTime ?? stopTime) !== undefined;
  useLayoutEffect(
    () =>
      zooms.subscribe(() =>
        box.current?.style.setProperty("height", pixels(box.current.getBoundingClientRect().height)),
      ),
    [],
  );
  useLayoutEffect(() => {
    if (!isZoomed) box.current?.style.removeProperty("height");
  }, [isZoomed]);
  return (
    <div ref={box} class="steady stack">
      {children}
    </div>
  );
}
