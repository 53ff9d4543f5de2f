import type { Progress } from "binlogscope";
import { type Reading, session } from "./state";

/** Drawing competes with reading for the cores, so a file that opens at once is not drawn twice. */
const AT_ONCE_MICROS = 800_000;
const REDRAW_MICROS = 500_000;
/** Charts cost far more to draw than figures, so they start later and change less often. */
const CHART_REDRAW_MICROS = 1_000_000;

/** Shows the reading screen, and gives what keeps it up to date. */
export function showReading(title: string, signal: AbortSignal) {
  const startedAt = performance.now();
  const elapsed = () => 1000 * (performance.now() - startedAt);
  let shown: Reading = { state: "reading", title, progress: null, charted: null, micros: 0 };
  let chartedAt = 0;
  let preview: Progress["preview"] = null;
  const onProgress = (progress: Progress) => {
    preview = progress.preview ?? preview;
    const opensAtOnce = (elapsed() * progress.total) / progress.done < AT_ONCE_MICROS;
    if (signal.aborted || opensAtOnce || elapsed() - shown.micros < REDRAW_MICROS) return;
    shown = { ...shown, progress: { ...progress, preview }, micros: elapsed() };
    if (shown.micros - chartedAt >= CHART_REDRAW_MICROS) [shown.charted, chartedAt] = [preview, shown.micros];
    session.set(shown);
  };
  session.set(shown);
  return { onProgress, elapsed };
}
