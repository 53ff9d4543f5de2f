import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Steps {
  done: number;
  total: number;
}

export interface Call {
  signal: AbortSignal;
  onProgress: (steps: Steps) => void;
  background?: true;
}

interface TaskState<T> {
  status: "idle" | "running" | "done" | "cancelled" | "failed";
  /** The last result. It stays while the next one is on its way, so that views do not flicker. */
  result?: T;
  progress?: Steps;
  error?: unknown;
}

export interface Task<T> extends TaskState<T> {
  start: (run: (call: Call) => Promise<T>) => void;
  cancel: () => void;
}

const PROGRESS_INTERVAL_MILLIS = 100;

/** One cancellable job at a time: starting another, or leaving the view, aborts the last. */
export function useTask<T>(): Task<T> {
  const [state, setState] = useState<TaskState<T>>({ status: "idle" });
  const current = useRef<AbortController | null>(null);
  useLayoutEffect(() => () => current.current?.abort(), []);

  const start = (run: (call: Call) => Promise<T>) => {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    let reportedAt = performance.now();
    const onProgress = (progress: Steps) => {
      if (signal.aborted || performance.now() - reportedAt < PROGRESS_INTERVAL_MILLIS) return;
      reportedAt = performance.now();
      setState((last) => ({ ...last, progress }));
    };
    setState((last) => ({ status: "running", result: last.result }));
    run({ signal, onProgress }).then(
      (result) => {
        if (!signal.aborted) setState({ status: "done", result });
      },
      (error: unknown) => {
        // Dismissing the browser's save dialog aborts too.
        const dismissed = error instanceof DOMException && error.name === "AbortError";
        if (!signal.aborted) setState(dismissed ? { status: "cancelled" } : { status: "failed", error });
      },
    );
  };

  const cancel = () => {
    current.current?.abort();
    setState({ status: "cancelled" });
  };

  return { ...state, start, cancel };
}
