import type { ComponentChildren } from "preact";
import { formatShare } from "../format/numbers";
import { ErrorNotice } from "../ui/notice";
import type { Asked } from "./use-query";
import type { Steps } from "./use-task";

interface WorkingProps {
  label: string;
  progress: Steps | undefined;
  onCancel: () => void;
}

export function Working({ label, progress, onCancel }: WorkingProps) {
  return (
    <div class="working">
      <span role="status">{label}…</span>
      <progress aria-label={label} value={progress?.done ?? 0} max={progress?.total ?? 1} />
      <span class="figure">{progress && formatShare(progress.done, progress.total)}</span>
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

interface AnswerProps<T> {
  to: Asked<T>;
  /** What the engine is doing, for the progress bar. */
  label?: string;
  children: (answer: T) => ComponentChildren;
}

/** Shows an answer, or why there is none yet. An outdated one is dimmed until the next arrives. */
export function Answer<T>({ to: asked, label = "Working", children }: AnswerProps<T>) {
  if (asked.status === "failed") return <ErrorNotice error={asked.error} onRetry={asked.retry} />;
  if (asked.status === "cancelled") {
    return (
      <p class="empty">
        Cancelled.{" "}
        <button type="button" onClick={asked.retry}>
          Run again
        </button>
      </p>
    );
  }
  const busy = asked.status !== "done";
  return (
    <div class="answer" aria-busy={busy}>
      {busy && <Working label={label} progress={asked.progress} onCancel={asked.cancel} />}
      {asked.result !== undefined && <div class="answer-body stack">{children(asked.result)}</div>}
    </div>
  );
}
