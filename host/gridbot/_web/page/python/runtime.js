// Fetches, once, the files that every Python worker starts from. Workers are handed them, so that
// they need no network of their own, and so that no file server's idea of their types matters.

import { embeddedJson } from "../dom.js";
import { exchange, openWorker } from "./channel.js";

/** @type {Record<string, number>} */
const SIZES = embeddedJson("#runtime");
const TOTAL = Object.values(SIZES).reduce((sum, size) => sum + size);
const SNAPSHOT_CACHE = `gridbot-python ${new URL("../..", import.meta.url)}`;
const SNAPSHOT_KEY = import.meta.url; // which names the site's version

/** @type {Record<string, Blob>} */
const fetched = {};
/** Two workers that start together share one download. @type {Promise<unknown>} */
let fetching = Promise.resolve();

/** @param {string} name */
function typeOf(name) {
  if (name.endsWith(".wasm")) return "application/wasm";
  return name.endsWith(".mjs") ? "text/javascript" : "application/octet-stream";
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} count
 */
async function fetchFile(name, signal, count) {
  const response = await fetch(new URL(`../runtime/${name}`, import.meta.url), { signal });
  if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      count(chunk.length);
      stream.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": typeOf(name) };
  fetched[name] = await new Response(response.body.pipeThrough(counter), { headers }).blob();
}

/**
 * @param {AbortSignal} signal
 * @param {(share: number) => void} progress
 */
export function fetchRuntime(signal, progress) {
  const runtime = fetching.then(() => fetchMissing(signal, progress));
  fetching = runtime.catch(() => {});
  return runtime;
}

/**
 * @param {AbortSignal} signal
 * @param {(share: number) => void} progress
 */
async function fetchMissing(signal, progress) {
  const missing = Object.keys(SIZES).filter((name) => !fetched[name]);
  let left = missing.reduce((sum, name) => sum + SIZES[name], 0);
  const count = (/** @type {number} */ bytes) => {
    left -= bytes;
    progress(1 - left / TOTAL);
  };
  await Promise.all(missing.map((name) => fetchFile(name, signal, count)));
  fetched.snapshot ??=
    (await keptSnapshot().catch(() => undefined)) ?? (await makeSnapshot(signal));
  return fetched;
}

/**
 * An image of Python's memory, just after it has started. A worker starts from that several times
 * as fast, which counts because each Stop of a script, and each Cancel, needs a new worker.
 * It is made by a worker that does nothing else, so no user's script can have touched it.
 * @param {AbortSignal} signal
 */
async function makeSnapshot(signal) {
  const worker = await openWorker(signal);
  const made = exchange(worker, { snapshotOf: fetched }, signal);
  const snapshot = await made.finally(() => worker.terminate());
  // A browser that will not keep it, as over plain HTTP, makes it again at each visit.
  keepSnapshot(snapshot).catch(() => {});
  return snapshot;
}

async function keptSnapshot() {
  return (await caches.match(SNAPSHOT_KEY, { cacheName: SNAPSHOT_CACHE }))?.blob();
}

/** @param {Blob} snapshot takes the place of an older version's */
async function keepSnapshot(snapshot) {
  await caches.delete(SNAPSHOT_CACHE);
  await (await caches.open(SNAPSHOT_CACHE)).put(SNAPSHOT_KEY, new Response(snapshot));
}
