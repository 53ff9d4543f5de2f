import type {
  ChangeCost,
  EvictionPolicy,
  Filter,
  Interleaving,
  ReorderRequest,
  Subtransactions,
} from "binlogscope";
import { BOUNDS } from "../../engine/generated/registry";
import { type Values, amount, choice, flag } from "../address/settings";
import { MIB } from "../format/numbers";

export const WORKLOAD_NAMES = { log: "This log", scenario: "Built-in scenario", trace: "A trace file" };

export const POLICY_NAMES: Record<EvictionPolicy, string> = {
  heap: "heap (PostgreSQL 17+)",
  scan: "scan (PostgreSQL 13–16)",
  "three-lists": "three-lists",
  "good-enough": "good-enough",
  batch: "batch",
};

export const INTERLEAVING_NAMES: Record<Interleaving, string> = {
  clients: "Clients at once",
  recorded: "From recorded times",
  logged: "As logged",
};

export const SUBTRANSACTION_NAMES: Record<Subtransactions, string> = {
  savepoints: "The log's savepoints",
  none: "None",
  statement: "One per statement",
  row: "One per row",
};

export const COST_NAMES: Record<ChangeCost, string> = {
  postgres: "PostgreSQL",
  "postgres-full": "PostgreSQL, identity full",
  binlog: "Binlog bytes",
};

export const SETTINGS = {
  workload: choice(WORKLOAD_NAMES, "log"),
  memory: amount(64 * MIB, BOUNDS.reorder.memory),
  policy: choice(POLICY_NAMES, "heap"),
  streaming: flag(false),
  goodEnoughShare: amount(0.1, BOUNDS.reorder.goodEnoughShare, false),
  batchShare: amount(0.5, BOUNDS.reorder.batchShare, false),
  interleaving: choice(INTERLEAVING_NAMES, "clients"),
  clients: amount(8, BOUNDS.reorder.clients),
  subtransactions: choice(SUBTRANSACTION_NAMES, "savepoints"),
  cost: choice(COST_NAMES, "postgres"),
  // Below the engine's limit, because the page compares all policies and `scan` takes quadratic time.
  scenarioSize: amount(100_000, { min: 1, max: 500_000 }),
  scenarioMemory: amount(4 * MIB, BOUNDS.reorder.memory),
};

export type ReorderSettings = Values<typeof SETTINGS>;

/** The scenario keeps a limit of its own, as the one that suits a log would hide its point. */
export function memoryName(settings: ReorderSettings): "memory" | "scenarioMemory" {
  return settings.workload === "scenario" ? "scenarioMemory" : "memory";
}

export function requestOf(settings: ReorderSettings, filter: Filter): ReorderRequest {
  const { streaming, goodEnoughShare, batchShare, interleaving, clients, subtransactions, cost } = settings;
  const memory = settings[memoryName(settings)];
  const buffer = { memory, policies: [settings.policy], streaming, goodEnoughShare, batchShare };
  return settings.workload === "log"
    ? { ...buffer, filter, interleaving, clients, subtransactions, cost }
    : buffer;
}
