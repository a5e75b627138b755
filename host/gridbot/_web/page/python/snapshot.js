// An image of Python's memory, just after it has started. A worker starts from that several times
// as fast, which counts because each Stop of a script, and each Cancel, needs a new worker.
//
// It is made by a worker that does nothing else, so no user's script can have touched it.

const CACHE = `gridbot-python ${new URL("../..", import.meta.url)}`;
const KEY = import.meta.url; // which names the site's version

/**
 * @param {import("./runtime.js").Runtime} runtime
 * @param {AbortSignal} signal
 * @returns {Promise<Blob>}
 */
function make(runtime, signal) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = (event) => reject(event.message ?? "the worker did not start");
    worker.onmessage = ({ data }) => (data.snapshot ? resolve(data.snapshot) : reject(data.crash));
    worker.postMessage({ snapshotOf: runtime });
  }).finally(() => worker.terminate());
}

async function kept() {
  return (await caches.match(KEY, { cacheName: CACHE }))?.blob();
}

/** @param {Blob} snapshot takes the place of an older version's */
async function keep(snapshot) {
  await caches.delete(CACHE);
  await (await caches.open(CACHE)).put(KEY, new Response(snapshot));
}

/**
 * A browser that will not keep it, as over plain HTTP, makes it again at each visit.
 * @param {import("./runtime.js").Runtime} runtime
 * @param {AbortSignal} signal
 */
export async function snapshotOf(runtime, signal) {
  const earlier = await kept().catch(() => undefined);
  if (earlier) return earlier;
  const snapshot = await make(runtime, signal);
  keep(snapshot).catch(() => {});
  return snapshot;
}
