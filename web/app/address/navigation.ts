import type { Zone } from "../format/time";
import { type Changes, changeFragment, parseFragment } from "./fragment";
import { Store, useStore } from "./store";

const address = new Store(parseFragment(location.hash));

const RETRY_MILLIS = 1000;
let retry: number | undefined;

/** The browser's fragment changes a moment before `hashchange` says so. */
let seen = location.hash;

addEventListener("hashchange", () => {
  clearTimeout(retry);
  seen = location.hash;
  address.set(parseFragment(seen));
});

export function currentAddress(): URLSearchParams {
  return address.value;
}

export function useAddress(): URLSearchParams {
  return useStore(address);
}

/**
 * An address that the user has just gone to is not overwritten. Browsers refuse a page that changes its address very
 * often: Safari throws, and Chromium does nothing.
 */
function write(fragment: string, replace: boolean): void {
  clearTimeout(retry);
  if (location.hash !== seen) return;
  try {
    history[replace ? "replaceState" : "pushState"](null, "", fragment);
  } catch {
    // It is tried again below.
  }
  seen = location.hash;
  if (seen !== fragment) retry = window.setTimeout(write, RETRY_MILLIS, fragment, true);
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
