import { Store } from "../address/store";

/** The service worker of a newer version, once it has all its files. */
export const update = new Store<ServiceWorker | null>(null);

/** Long enough for the engine to load, and for a file that is at hand to be dropped. */
const RETRY_MS = 1000;

/**
 * Registers the service worker once the page is not busy, since that fetches the whole site with its sample.
 * Only the built site has a manifest: the one-file page needs neither.
 */
export async function keepOffline(isBusy: () => boolean): Promise<void> {
  if (!document.querySelector("link[rel=manifest]") || !("serviceWorker" in navigator)) return;
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (isBusy());
  // A browser that blocks site data refuses. The page then works as before, only not offline.
  const registration = await navigator.serviceWorker.register("./service-worker.js").catch(() => null);
  if (!registration) return;
  const offer = () => update.set(registration.active && registration.waiting);
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
}

export function takeUpdate(worker: ServiceWorker): void {
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  worker.postMessage("take over");
}
