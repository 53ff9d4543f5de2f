import type { Log, ReorderRequest, ReorderRun } from "binlogscope";
import { Query } from "../query/query";

export type Workload =
  | { kind: "log" }
  | { kind: "scenario"; subtransactions: number }
  // A File has no JSON of its own, so its stamp is what tells the answers for two traces apart.
  | { kind: "trace"; file: File; stamp: number };

export interface Run {
  workload: Workload;
  request: ReorderRequest;
}

export const reorderQuery = new Query((log: Log, { workload, request }: Run, call) => {
  switch (workload.kind) {
    case "log":
      return log.reorder(request, call);
    case "scenario":
      return log.reorderScenario(workload.subtransactions, request, call);
    case "trace":
      return log.reorderTrace(workload.file, request, call);
  }
});

export function varied({ workload, request }: Run, changes: ReorderRequest): Run {
  return { workload, request: { ...request, ...changes } };
}

const EVICTIONS_PER_RUN = 500;

/** The run that records memory over time, and the stretch of evictions around one. */
export function recorded(run: Run, eviction: number): Run {
  const firstEviction = eviction - (eviction % EVICTIONS_PER_RUN);
  return varied(run, { record: true, recordCommits: true, evictionCount: EVICTIONS_PER_RUN, firstEviction });
}

export function evictedBytes(run: ReorderRun): number {
  return run.spillBytes + run.streamBytes;
}
