import type { Log, RepairRequest } from "binlogscope";
import { Query } from "../query/query";

export const planQuery = new Query((log: Log, request: RepairRequest, call) => log.planRepair(request, call));

/** The engine's own number of rows for each group. */
export const PAGE_ROWS = 20;
