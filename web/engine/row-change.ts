/** A row by column name, or by `@1`, `@2`, ... where names are unknown. A column that was not logged has no key. */
export type RowImage = Record<string, string | null>;

/** One changed row. Each cell is a string, as SELECT prints it in UTC. */
export interface RowChange {
  schema: string;
  table: string;
  op: "insert" | "update" | "delete";
  before: RowImage | null;
  after: RowImage | null;
  /** The columns whose values may be misread for want of the table's definition. */
  ambiguous?: string[];
  /** Set if a rollback undid the change. */
  rolledBack?: true;
  /** The transaction's id. */
  transaction: number;
  offset: number;
  /** Microseconds since 1970. */
  time: number;
  gtid: string | null;
  file: string;
  /** The connection that ran it. */
  threadId: number | null;
  /** The statement that caused it, where the server logs that. Cut after 1 KiB, with an ellipsis. */
  statement: string | null;
}
