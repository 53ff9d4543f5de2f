/** Splits drawing into short tasks, so that input never waits for a whole view. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

type Queue = Set<() => void>;

const turns: Queue = new Set();
const lastTurns: Queue = new Set();

// Each message is one turn. A timer would be slowed to 4 ms, and in a hidden tab to a second.
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => {
  const [turn] = turns.size > 0 ? turns : lastTurns;
  turn?.();
};

function enqueue(queue: Queue, work: () => void): () => void {
  const leave = () => void queue.delete(turn);
  const turn = () => {
    leave();
    work();
  };
  queue.add(turn);
  port2.postMessage(null);
  return leave;
}

/** Does work in a task of its own. Gives what calls that off. */
export const inTurn = (work: () => void) => enqueue(turns, work);

/** As `inTurn`, once nothing else waits for its turn. */
export const afterTurns = (work: () => void) => enqueue(lastTurns, work);

/** Shows its children from the next turn on. */
export function Later({ children }: { children: ComponentChildren }) {
  const [isDue, setDue] = useState(false);
  useLayoutEffect(() => inTurn(() => setDue(true)), []);
  return isDue ? <>{children}</> : <span aria-busy="true" hidden />;
}
