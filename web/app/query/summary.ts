import type { Filter, Summary } from "binlogscope";
import { Query } from "./query";

export const summaryQuery = new Query<Filter, Summary>((log, filter) => log.summary(filter));
