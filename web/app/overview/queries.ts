import type { Filter, Log, Metric, Sizes, Timeline, Transaction } from "binlogscope";
import { choice, readSettings } from "../address/settings";
import { readFilter } from "../filter/address";
import { METRIC_NAMES } from "../format/names";
import { Query } from "../query/query";
import { summaryQuery } from "../query/summary";

export const MEASURE_NAMES = { transactions: "Transactions", rows: "Rows", bytes: "Bytes" };
export type Measure = keyof typeof MEASURE_NAMES;

export const OVERVIEW_SETTINGS = {
  throughput: choice(MEASURE_NAMES, "transactions"),
  size: choice(METRIC_NAMES, "bytes"),
};

export const TOP_COUNT = 6;
const TIMELINE_BUCKETS = 480;
const SIZE_BUCKETS = 100;

export const timelineQuery = new Query<Filter, Timeline>((log, filter) =>
  log.timeline({ filter, buckets: TIMELINE_BUCKETS }),
);

export const sizesQuery = new Query<[Filter, Metric], Sizes>((log, [filter, metric]) =>
  log.sizes({ filter, metric, buckets: SIZE_BUCKETS }),
);

export const topQuery = new Query<[Filter, Metric | "duration"], Transaction[]>(
  async (log, [filter, sort]) => {
    const page = await log.list({ filter, sort, descending: true, start: 0, count: TOP_COUNT });
    return page.transactions;
  },
);

/** Asks all that the overview will, so that it appears whole. It reports any failure itself. */
export async function askOverview(log: Log, address: URLSearchParams): Promise<void> {
  const filter = readFilter(address);
  const { size } = readSettings(address, "overview", OVERVIEW_SETTINGS);
  await Promise.allSettled([
    summaryQuery.ask(log, filter),
    timelineQuery.ask(log, filter),
    sizesQuery.ask(log, [filter, size]),
    topQuery.ask(log, [filter, size]),
    topQuery.ask(log, [filter, "duration"]),
  ]);
}
