/** Hands values from callbacks to one reader that awaits them. */
export class Queue<T> {
  private readonly values: T[] = [];
  private wake: (() => void) | undefined;

  push(value: T): void {
    this.values.push(value);
    this.wake?.();
  }

  async shift(): Promise<T> {
    if (this.values.length === 0) await new Promise<void>((resolve) => (this.wake = resolve));
    return this.values.shift() as T;
  }
}
