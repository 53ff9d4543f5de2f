import type { Filter, Workload } from "binlogscope";
import { Query } from "./query";

export const workloadQuery = new Query<Filter, Workload>((log, filter, call) => log.workload(filter, call));
