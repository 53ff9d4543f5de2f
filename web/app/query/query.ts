import type { Log } from "binlogscope";
import type { Call } from "./use-task";

const ANSWERS_KEPT = 24;

interface Entry<Answer> {
  pending: Promise<Answer>;
  signal: AbortSignal | undefined;
  answer?: Answer;
}

/** How often each log's answers have gone out of date. */
const generations = new WeakMap<Log, number>();

export function forgetAnswers(log: Log): void {
  generations.set(log, (generations.get(log) ?? 0) + 1);
}

export function keyOf(log: Log, request: unknown): string {
  return JSON.stringify([generations.get(log), request]);
}

/** A question to the engine, with its recent answers kept so that Back and the tabs are instant. */
export class Query<Request, Answer> {
  private readonly entries = new WeakMap<Log, Map<string, Entry<Answer>>>();

  constructor(private readonly run: (log: Log, request: Request, call?: Call) => Promise<Answer>) {}

  known(log: Log, request: Request): Answer | undefined {
    return this.entries.get(log)?.get(keyOf(log, request))?.answer;
  }

  /** The same question, asked while it is being answered, shares that answer. */
  async ask(log: Log, request: Request, call?: Call): Promise<Answer> {
    const key = keyOf(log, request);
    const entries = this.entries.get(log) ?? new Map<string, Entry<Answer>>();
    this.entries.set(log, entries);
    const earlier = entries.get(key);
    if (earlier && (earlier.answer !== undefined || !earlier.signal?.aborted)) return earlier.pending;

    const entry: Entry<Answer> = { pending: this.run(log, request, call), signal: call?.signal };
    entries.set(key, entry);
    const [oldest = key] = entries.keys();
    if (entries.size > ANSWERS_KEPT) entries.delete(oldest);
    try {
      entry.answer = await entry.pending;
      return entry.answer;
    } catch (error) {
      if (entries.get(key) === entry) entries.delete(key);
      throw error;
    }
  }
}
