import { choice } from "../address/settings";

export const VIEW_NAMES = {
  overview: "Overview",
  transactions: "Transactions",
  rows: "Find a row",
  workload: "Workload",
  tables: "Tables",
  replication: "Replication",
  error: "Paste an error",
  cdc: "CDC",
  reorder: "Reorder buffer",
  repair: "Repair",
  recovery: "Recovery",
};

export type ViewName = keyof typeof VIEW_NAMES;

interface Question {
  title: string;
  /** For a narrow window. */
  short: string;
  answer: string;
  views: [ViewName, ...ViewName[]];
}

export const QUESTIONS: Question[] = [
  {
    title: "What happened?",
    short: "Events",
    answer: "Findings, throughput, the largest transactions, and each row's history.",
    views: ["overview", "transactions", "rows"],
  },
  {
    title: "Why is the log so big?",
    short: "Size",
    answer: "The tables, columns and statements that fill it, and what would shrink it.",
    views: ["workload", "tables"],
  },
  {
    title: "Why is the replica behind?",
    short: "Replica",
    answer: "Lag, the row that stopped it, and what the log does to a CDC pipeline.",
    views: ["replication", "error", "cdc", "reorder"],
  },
  {
    title: "How do I get the data back?",
    short: "Data back",
    answer: "A repair that keeps later work, or the point to restore to.",
    views: ["repair", "recovery"],
  },
];

const VIEW = choice(VIEW_NAMES, "overview");

export function viewOf(address: URLSearchParams): ViewName {
  return VIEW.parse(address.get("view") ?? "") ?? VIEW.initial;
}
