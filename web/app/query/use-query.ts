import { useLayoutEffect, useMemo } from "preact/hooks";
import { useOpened } from "../opening/opened";
import { afterTurns, inTurn } from "../ui/turns";
import { type Query, keyOf } from "./query";
import { type Call, type Task, useTask } from "./use-task";

export interface Asked<Answer> extends Omit<Task<Answer>, "start"> {
  retry: () => void;
}

/** Asks the open log, and again whenever the request changes. `background` is for what the user has not asked for. */
export function useQuery<Request, Answer>(
  query: Query<Request, Answer>,
  request: Request,
  options?: Pick<Call, "background">,
): Asked<Answer> {
  const { log } = useOpened();
  const task = useTask<Answer>();
  const question = useMemo(() => ({ isAsked: false }), [log, query, keyOf(log, request)]);
  const retry = () => {
    question.isAsked = true;
    task.start((call) => query.ask(log, request, { ...call, ...options }));
  };
  // After the page has rendered: on few cores, a worker that starts sooner holds that up.
  useLayoutEffect(() => (options?.background ? afterTurns : inTurn)(retry), [question]);

  const { result, cancel } = task;
  const known = query.known(log, request);
  if (known !== undefined) return { status: "done", result: known, cancel, retry };
  return question.isAsked ? { ...task, retry } : { status: "running", result, cancel, retry };
}
