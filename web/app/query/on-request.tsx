import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useFilter } from "../filter/use-filter";
import { GIB, formatBytes } from "../format/numbers";
import { summaryQuery } from "./summary";
import { useQuery } from "./use-query";

const RUN_UNASKED_BYTES = GIB / 2;

/** Holds back a model that reads the rows again, if there are so many that the user should choose to. */
export function OnRequest({ action, children }: { action: string; children: ComponentChildren }) {
  const bytes = useQuery(summaryQuery, useFilter()).result?.uncompressedBytes;
  const [requested, setRequested] = useState(false);
  if (bytes === undefined) return null;
  if (requested || bytes <= RUN_UNASKED_BYTES) return <>{children}</>;
  return (
    <p class="row">
      <button type="button" onClick={() => setRequested(true)}>
        {action}
      </button>
      <span class="muted">This reads {formatBytes(bytes)} of events again.</span>
    </p>
  );
}
