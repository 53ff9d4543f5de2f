import type { ComponentChildren } from "preact";
import { useZone } from "../address/navigation";
import { formatBytes, formatShare, plural } from "../format/numbers";
import { formatTime } from "../format/time";

interface Children {
  children: ComponentChildren;
}

export function Stats({ children }: Children) {
  return <dl class="stats">{children}</dl>;
}

export function Stat({ label, note, children }: Children & { label: string; note?: ComponentChildren }) {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd class="stat-value">{children}</dd>
      {note && <dd class="stat-note">{note}</dd>}
    </div>
  );
}

export function Facts({ children }: Children) {
  return <dl class="facts">{children}</dl>;
}

export function Fact({ label, children }: Children & { label: string }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function Bytes({ value }: { value: number }) {
  return <span title={plural(value, "byte")}>{formatBytes(value)}</span>;
}

export function Time({ value }: { value: number }) {
  return <span class="figure">{formatTime(value, useZone())}</span>;
}

export function Share({ part, whole }: { part: number; whole: number }) {
  const percent = whole > 0 ? Math.min(100, (100 * part) / whole) : 0;
  return (
    <span class="share">
      <span class="share-track">
        <span style={{ width: `${String(percent)}%` }} />
      </span>
      <span class="figure">{formatShare(part, whole)}</span>
    </span>
  );
}
