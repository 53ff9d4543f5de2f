import type { Zone } from "../format/time";
import { type Changes, changeFragment, parseFragment } from "./fragment";
import { Store, useStore } from "./store";

const address = new Store(parseFragment(location.hash));

const RETRY_MILLIS = 1000;
let retry: number | undefined;

addEventListener("hashchange", () => {
  clearTimeout(retry);
  address.set(parseFragment(location.hash));
});

export function currentAddress(): URLSearchParams {
  return address.value;
}

export function useAddress(): URLSearchParams {
  return useStore(address);
}

/** Browsers refuse a page that changes its address very often: Safari throws, and Chromium does nothing. */
function write(fragment: string, replace: boolean): void {
  clearTimeout(retry);
  try {
    history[replace ? "replaceState" : "pushState"](null, "", fragment);
  } catch {
    // It is tried again below.
  }
  if (location.hash !== fragment) retry = window.setTimeout(write, RETRY_MILLIS, fragment, true);
}

/** With `replace`, the change makes no stop for the Back button. */
export function navigate(changes: Changes, { replace = false } = {}): void {
  const [fragment, present] = [changeFragment(address.value, changes), changeFragment(address.value, {})];
  if (fragment.split("&").sort().join() === present.split("&").sort().join()) return;
  write(fragment, replace);
  address.set(parseFragment(fragment));
}

export function useZone(): Zone {
  return useAddress().get("zone") === "local" ? "local" : "utc";
}
