import type { Filter } from "binlogscope";
import type { Changes } from "../address/fragment";
import { currentAddress, navigate, useAddress } from "../address/navigation";
import { Store } from "../address/store";
import { MICROS_PER_SECOND } from "../format/numbers";
import { filterChanges, readFilter } from "./address";

export function useFilter(): Filter {
  return readFilter(useAddress());
}

/** The changes that put `part` over the present filter. */
export function narrowed(part: Filter): Changes {
  return filterChanges({ ...readFilter(currentAddress()), ...part });
}

/** The changes that list the transactions which match both the present filter and `part`. */
export function listing(part: Filter): Changes {
  return { ...narrowed(part), view: "transactions", transaction: null };
}

/** Widens a range to whole seconds, which is all that older logs record. */
function wholeSeconds(from: number, to: number): Filter {
  const startTime = Math.max(0, Math.floor(from / MICROS_PER_SECOND) * MICROS_PER_SECOND);
  const stopTime = Math.ceil(to / MICROS_PER_SECOND) * MICROS_PER_SECOND;
  return { startTime, stopTime: Math.max(stopTime, startTime + MICROS_PER_SECOND) };
}

/** Counts the drags across a chart. It changes just before the filter does. */
export const zooms = new Store(0);

export function zoomTo(from: number, to: number): void {
  zooms.set(zooms.value + 1);
  navigate(narrowed(wholeSeconds(from, to)));
}
