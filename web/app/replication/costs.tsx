import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { NumberField } from "../ui/fields";

/** Costs that the log cannot tell. They are shared, so a disk described once holds for every model. */
const COSTS = {
  fsyncMicros: amount(1000, BOUNDS.batched_apply.fsyncMicros, false),
  rowMicros: amount(20, BOUNDS.batched_apply.rowMicros, false),
  statementMicros: amount(30, BOUNDS.batched_apply.statementMicros, false),
  roundTripMicros: amount(200, BOUNDS.batched_apply.roundTripMicros, false),
};

const LABELS = {
  fsyncMicros: "Sync to disk",
  rowMicros: "Time per row",
  statementMicros: "Time per statement",
  roundTripMicros: "Round trip",
};

export function useCosts() {
  return useSettings("replication", COSTS)[0];
}

export function CostField({ cost }: { cost: keyof typeof COSTS }) {
  const [costs, update] = useSettings("replication", COSTS);
  return (
    <NumberField
      label={LABELS[cost]}
      unit="µs"
      value={costs[cost]}
      range={COSTS[cost]}
      onChange={(value) => update({ [cost]: value })}
    />
  );
}
