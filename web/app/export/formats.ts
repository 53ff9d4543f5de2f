import type { ExportFormat } from "binlogscope";

interface Format {
  name: string;
  suffix: string;
  about: string;
  /** Whether it can be narrowed to the rows that a search found. */
  ofRows: boolean;
}

export const FORMATS = {
  undoSql: {
    name: "Undo SQL",
    suffix: "undo.sql",
    ofRows: true,
    about: "The inverse of each change, last first, whatever came later. Read it before you run it.",
  },
  replaySql: {
    name: "Replay SQL",
    suffix: "replay.sql",
    ofRows: true,
    about: "The changes in their order, for the mysql client. Work that was rolled back is left out.",
  },
  binlog: {
    name: "Binlog slice",
    suffix: "slice.binlog",
    ofRows: false,
    about: "A binlog of these transactions alone, each whole, which mysqlbinlog accepts.",
  },
  rowsJson: {
    name: "Rows as JSON Lines",
    suffix: "rows.jsonl",
    ofRows: true,
    about: "A line for each row change, with its images before and after.",
  },
  rowsCsv: {
    name: "Rows as CSV",
    suffix: "rows.csv",
    ofRows: true,
    about: "A record for each row image, so two for an update. Safe to open in a spreadsheet.",
  },
  parquet: {
    name: "Rows as Parquet",
    suffix: "parquet.zip",
    ofRows: true,
    about: "A zip with a folder for each table, whose columns keep their types in DuckDB and Spark.",
  },
  transactionsJson: {
    name: "Transactions as JSON Lines",
    suffix: "transactions.jsonl",
    ofRows: false,
    about:
      "A line for each transaction, with its position, GTID, time and sizes. Its number is as shown here; its id is one less.",
  },
  transactionsCsv: {
    name: "Transactions as CSV",
    suffix: "transactions.csv",
    ofRows: false,
    about: "The transactions, safe to open in a spreadsheet. A number is as shown here; an id is one less.",
  },
  tablesJson: {
    name: "Tables as JSON Lines",
    suffix: "tables.jsonl",
    ofRows: false,
    about: "A line for each table, with its rows by operation and its bytes.",
  },
  tablesCsv: {
    name: "Tables as CSV",
    suffix: "tables.csv",
    ofRows: false,
    about: "The tables' totals, safe to open in a spreadsheet.",
  },
} satisfies Partial<Record<ExportFormat | "parquet", Format>>;

export type OfferedFormat = keyof typeof FORMATS;
