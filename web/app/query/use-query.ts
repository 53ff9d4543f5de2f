import { useLayoutEffect } from "preact/hooks";
import { useOpened } from "../opening/opened";
import { type Query, keyOf } from "./query";
import { type Task, useTask } from "./use-task";

export interface Asked<Answer> extends Omit<Task<Answer>, "start"> {
  retry: () => void;
}

/** Asks the open log, and again whenever the request changes. */
export function useQuery<Request, Answer>(query: Query<Request, Answer>, request: Request): Asked<Answer> {
  const { log } = useOpened();
  const task = useTask<Answer>();
  const retry = () => {
    task.start((call) => query.ask(log, request, call));
  };
  useLayoutEffect(retry, [log, query, keyOf(log, request)]);

  const known = query.known(log, request);
  if (known === undefined) return { ...task, retry };
  return { status: "done", result: known, cancel: task.cancel, retry };
}
