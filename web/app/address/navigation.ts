import type { Zone } from "../format/time";
import { type Changes, changeFragment, parseFragment } from "./fragment";
import { Store, useStore } from "./store";

const address = new Store(parseFragment(location.hash));

addEventListener("hashchange", () => {
  address.set(parseFragment(location.hash));
});

export function currentAddress(): URLSearchParams {
  return address.value;
}

export function useAddress(): URLSearchParams {
  return useStore(address);
}

/** With `replace`, the change makes no stop for the Back button. */
export function navigate(changes: Changes, { replace = false } = {}): void {
  const fragment = changeFragment(address.value, changes);
  if (fragment === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", fragment);
  address.set(parseFragment(fragment));
}

export function useZone(): Zone {
  return useAddress().get("zone") === "local" ? "local" : "utc";
}
