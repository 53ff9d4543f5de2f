/// <reference lib="webworker" />

declare const self: ServiceWorkerGlobalScope;
/** Set by the build: the site's files, those that are kept only once they are asked for, and a digest of their contents. */
declare const SITE: { files: string[]; onDemand: string[]; digest: string };

// Caches are shared by an origin, and it may hold several copies of the site under other paths.
const family = `binlogscope ${self.registration.scope} `;
const cacheName = family + SITE.digest;

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll(SITE.files.map((file) => new Request(file, { cache: "no-cache" })));
}

async function activate(): Promise<void> {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const url = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const kept = await caches.match(url, { cacheName, ignoreSearch: true, ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && SITE.onDemand.some((file) => url === self.registration.scope + file))
    await (await caches.open(cacheName)).put(url, response.clone());
  return response;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
// A new version waits until the user takes it: reloading would close their log.
self.addEventListener("message", (event) => event.waitUntil(self.skipWaiting()));

export {};
