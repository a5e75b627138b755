// Keeps the whole site for use offline.

/** site.py fills this in. @type {{version: string, files: string[]}} */
const SITE = JSON.parse("SITE");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (globalThis));
const { scope } = worker.registration;
const OURS = `gridbot ${scope} `; // Other sites on this host have caches of their own.
const CACHE = OURS + SITE.version;
const INDEX = `${scope}index.html`;
const INDEX_TIMEOUT_MS = 2500;

async function keepSite() {
  const cache = await caches.open(CACHE);
  const [index, ...others] = SITE.files;
  await cache.addAll([new Request(index, { cache: "no-cache" }), ...others]);
  await worker.skipWaiting();
}

async function dropOlderVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The index names the version, so the server's is preferred if it comes in time. */
async function index() {
  const kept = await caches.match(INDEX, { cacheName: CACHE });
  if (!kept) return fetch(scope);
  try {
    const signal = AbortSignal.timeout(INDEX_TIMEOUT_MS);
    const fresh = await fetch(scope, { cache: "no-cache", signal });
    return fresh.ok && !fresh.redirected ? new Response(await fresh.blob(), fresh) : kept;
  } catch {
    return kept;
  }
}

/** @param {Request} request */
async function file(request) {
  return (await caches.match(request, { cacheName: CACHE })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepSite()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
worker.addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (address === scope || address === INDEX) event.respondWith(index());
  else if (address.startsWith(`${scope}gridbot-`)) event.respondWith(file(event.request));
});
