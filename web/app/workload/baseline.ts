import type { Activity, Comparison, Filter, Log, Summary } from "binlogscope";
import { openLog } from "../opening/engine";
import { describeFiles } from "../opening/files";
import type { Call } from "../query/use-task";
import { workloadQuery } from "../query/workload";

export interface Compared {
  /** What the baseline is. */
  name: string;
  isDamaged: boolean;
  comparison: Comparison;
}

/** The conditions that mean the same in another log, or at another time. */
function shared({ databases, tables, operations, statement }: Filter): Filter {
  return { databases, tables, operations, statement };
}

export async function compareWithFiles(log: Log, filter: Filter, after: Activity, files: File[], call: Call) {
  const baseline = await openLog(files, call);
  try {
    const { activity: before } = await baseline.workload(shared(filter), call);
    const { partial, files: read } = await baseline.summary();
    return {
      name: describeFiles(read),
      isDamaged: partial,
      comparison: await log.compare({ before, after }),
    };
  } finally {
    await baseline.close();
  }
}

/** The longer of the stretches before and after the filter's time, if it has one. */
export function otherStretch({ startTime, stopTime }: Filter, whole: Summary): Filter | undefined {
  const before = startTime === undefined ? 0 : startTime - (whole.startTime ?? 0);
  const after = stopTime === undefined ? 0 : (whole.endTime ?? 0) - stopTime;
  if (Math.max(before, after) <= 0) return undefined;
  return before >= after ? { stopTime: startTime } : { startTime: stopTime };
}

export async function compareWithStretch(
  log: Log,
  filter: Filter,
  after: Activity,
  stretch: Filter,
  call: Call,
) {
  const { activity: before } = await workloadQuery.ask(log, { ...shared(filter), ...stretch }, call);
  const name = `this log ${stretch.stopTime === undefined ? "after" : "before"} the chosen time`;
  return { name, isDamaged: false, comparison: await log.compare({ before, after }) };
}
