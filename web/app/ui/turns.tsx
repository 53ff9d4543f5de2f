/** Splits drawing into short tasks, so that input never waits for a whole view. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const waiting = new Set<ReturnType<typeof setTimeout>>();

/** Does work in a task of its own. Gives what calls that off. */
export function inTurn(work: () => void): () => void {
  const timer = setTimeout(() => {
    waiting.delete(timer);
    work();
  });
  waiting.add(timer);
  return () => {
    waiting.delete(timer);
    clearTimeout(timer);
  };
}

/** As `inTurn`, once nothing else waits for its turn. */
export function afterTurns(work: () => void): () => void {
  const look = () => {
    if (waiting.size === 0) work();
    else timer = setTimeout(look);
  };
  let timer = setTimeout(look);
  return () => clearTimeout(timer);
}

/** Shows its children from the next turn on. */
export function Later({ children }: { children: ComponentChildren }) {
  const [isDue, setDue] = useState(false);
  useLayoutEffect(() => inTurn(() => setDue(true)), []);
  return isDue ? <>{children}</> : <span aria-busy="true" hidden />;
}
