// Starting a worker, and exchanging messages with it. worker.js lists them.
// A worker lasts until the signal `life` is aborted.

/** @import { Listeners } from "../types.d.ts" */
/** @typedef {Worker | MessagePort} Channel */

const SANDBOX_POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' blob: 'wasm-unsafe-eval'",
  "worker-src data:",
].join("; ");

/** @param {AbortSignal} life */
export async function openWorker(life) {
  life.throwIfAborted();
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  life.addEventListener("abort", () => worker.terminate());
  worker.onerror = ({ message = "the worker did not start" }) => {
    worker.dispatchEvent(new MessageEvent("message", { data: { crash: message } }));
  };
  return worker;
}

/**
 * A worker for users' scripts. It lives in a frame that has no origin, and so no storage and no
 * serial port, and whose policy forbids every request.
 * @param {AbortSignal} life
 */
export async function openSandbox(life) {
  const [script, worker] = await Promise.all(["sandbox-frame.js", "worker.js"].map(sourceOf));
  life.throwIfAborted();
  const { port1: port, port2: framesPort } = new MessageChannel();
  const frame = document.createElement("iframe");
  frame.hidden = true;
  frame.sandbox.add("allow-scripts");
  const policy = `<meta http-equiv="Content-Security-Policy" content="${SANDBOX_POLICY}">`;
  frame.srcdoc = `${policy}<script>${script}</script>`;
  frame.onload = () => frame.contentWindow?.postMessage(worker, "*", [framesPort]);
  document.body.append(frame);
  // That ends its worker, whatever it is doing.
  life.addEventListener("abort", () => frame.remove());
  return port;
}

/**
 * Post a message, and pass events on to their listeners until its reply comes.
 * @param {Channel} channel
 * @param {object} message
 * @param {AbortSignal} life
 * @param {Listeners} listeners
 */
export function exchange(channel, message, life, listeners = {}) {
  return new Promise((resolve, reject) => {
    life.throwIfAborted();
    life.onabort = () => reject(life.reason);
    channel.onmessage = (/** @type {MessageEvent} */ { data }) => {
      if ("crash" in data) reject(data.crash);
      else if ("reply" in data) resolve(data.reply);
      else if (!life.aborted && Object.hasOwn(listeners, data.event)) {
        listeners[data.event](/** @type {never} */ (JSON.parse(data.json)));
      }
    };
    channel.postMessage(message);
  });
}

/** @param {string} name */
async function sourceOf(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.text();
}
