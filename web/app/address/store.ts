import { useLayoutEffect, useState } from "preact/hooks";

/** A value outside the component tree that components can follow. */
export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    this.current = value;
    for (const listener of this.listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    const follow = () => {
      setSeen(store.value);
    };
    follow();
    return store.subscribe(follow);
  }, [store]);
  return store.value;
}
