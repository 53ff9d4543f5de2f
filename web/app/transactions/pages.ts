import type { Transaction } from "binlogscope";

const PAGE_ROWS = 100;
const PAGES_KEPT = 40;

type Load = (start: number, count: number) => Promise<{ total: number; transactions: Transaction[] }>;

/**
 * The pages of one sorted, filtered list that have been looked at lately. One page is loaded at a
 * time, and always one that is wanted now, so dragging the scrollbar builds no queue.
 */
export class Pages {
  total: number | null = null;
  error: unknown;
  private readonly pages = new Map<number, Transaction[]>();
  private wanted: number[] = [];
  private loading = false;

  constructor(
    private readonly load: Load,
    private readonly onChange: () => void,
  ) {}

  at(row: number): Transaction | undefined {
    return this.pages.get(Math.floor(row / PAGE_ROWS))?.[row % PAGE_ROWS];
  }

  /** Loads these rows, and then those around them. */
  want(rows: readonly number[]): void {
    const [first = 0, last = first] = [rows[0], rows.at(-1)];
    const nearby = [first, ...rows, last + PAGE_ROWS / 2, first - PAGE_ROWS / 2];
    this.wanted = [...new Set(nearby.map((row) => Math.max(0, Math.floor(row / PAGE_ROWS))))];
    if (!this.loading && this.error === undefined) void this.loadWanted();
  }

  private missing(): number | undefined {
    return this.wanted.find((page) => !this.pages.has(page) && page * PAGE_ROWS < (this.total ?? Infinity));
  }

  private async loadWanted(): Promise<void> {
    this.loading = true;
    try {
      for (let page = this.missing(); page !== undefined; page = this.missing()) {
        const { total, transactions } = await this.load(page * PAGE_ROWS, PAGE_ROWS);
        this.total = total;
        this.pages.set(page, transactions);
        const [oldest = page] = this.pages.keys();
        if (this.pages.size > PAGES_KEPT) this.pages.delete(oldest);
        this.onChange();
      }
    } catch (error) {
      this.error = error;
      this.onChange();
    }
    this.loading = false;
  }
}
