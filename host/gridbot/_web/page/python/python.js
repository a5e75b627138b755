// The page's handle on one Python worker. It starts when it is first needed, and takes one action
// at a time. Python cannot be interrupted, so to cancel is to end the worker; the next action
// starts another.

import { Task } from "../messages.js";
import { fetchRuntime } from "./runtime.js";

/** @import { Channel, FromWorker, Listeners, Reply, Request } from "../types.d.ts" */
/** @typedef {(receive: (data: FromWorker) => void) => Promise<Channel>} OpenWorker */

export const CAN_SUSPEND = "Suspending" in WebAssembly;

/** @type {Reply} */
const CANCELLED = { cancelled: true };

/** @type {OpenWorker} */
async function openWorker(receive) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => receive({ crash: event.message ?? "the worker did not start" });
  return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
}

export class Python {
  /** Called when the user presses a task's Cancel. */
  onCancel = () => this.end();
  #open;
  #suspends;
  /** @type {Promise<Channel> | undefined} */
  #starting;
  /** @type {Channel | undefined} */
  #channel;
  #life = new AbortController();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(data: FromWorker) => void} */
  #receive = () => {};
  /** @type {Task | undefined} */
  #task;

  /**
   * @param {{open?: OpenWorker, suspends?: boolean}} options
   *   A worker that `suspends` can wait for messages in the middle of an action.
   */
  constructor({ open = openWorker, suspends = false } = {}) {
    this.#open = open;
    this.#suspends = suspends;
  }

  get busy() {
    return this.#task !== undefined;
  }

  /**
   * Start the worker ahead of need. If that fails, the next action says why.
   * @param {string} [action] one that prepares the state from which each later action starts
   */
  prepare(action) {
    const { signal } = this.#life;
    this.#start(action).catch(() => signal.aborted || this.end());
  }

  /**
   * @param {string} action
   * @param {Request} request
   * @param {Listeners} listeners
   * @param {File} [file]
   * @returns {Promise<Reply>} one that is only `cancelled` if the worker was ended first
   */
  perform(action, request, listeners = {}, file = undefined) {
    const { signal } = this.#life;
    const call = { action, request, file, suspends: this.#suspends };
    const reply = this.#queue.then(() =>
      signal.aborted ? CANCELLED : this.#call(call, listeners),
    );
    this.#queue = reply;
    return reply;
  }

  /**
   * Send a message to the action that is at work.
   * @param {string} kind
   * @param {unknown} data
   */
  send(kind, data = null) {
    this.#channel?.post({ message: [kind, data] });
  }

  end() {
    this.#life.abort();
    this.#channel?.end();
    this.#life = new AbortController();
    this.#starting = this.#channel = undefined;
  }

  /**
   * @param {object} call
   * @param {Listeners} listeners
   * @returns {Promise<Reply>}
   */
  async #call(call, listeners) {
    const { signal } = this.#life;
    const task = new Task("Starting Python", () => this.onCancel());
    this.#task = task;
    /** @type {Listeners} */
    const all = { progress: (text) => task.update(text), underway: () => task.end(), ...listeners };
    try {
      const channel = await this.#start();
      task.update("Working");
      return await this.#exchange(channel, call, all, signal);
    } catch (error) {
      if (signal.aborted) return CANCELLED;
      this.end();
      return { error: `Python has failed. Try again, or reload the page.\n${error}` };
    } finally {
      task.end();
      this.#task = undefined;
    }
  }

  /** @param {string} [action] */
  #start(action) {
    this.#starting ??= this.#launch(this.#life.signal, action);
    return this.#starting;
  }

  /**
   * @param {AbortSignal} signal
   * @param {string} [action]
   */
  async #launch(signal, action) {
    const runtime = await fetchRuntime(signal, (share) => {
      this.#task?.update(share < 1 ? "Loading Python" : "Starting Python", share % 1 || undefined);
    });
    const channel = await this.#open((data) => signal.aborted || this.#receive(data));
    if (signal.aborted) channel.end();
    signal.throwIfAborted();
    this.#channel = channel;
    await this.#exchange(channel, { runtime }, {}, signal);
    const preparation = { action, request: { work: {} }, prepares: true };
    if (action) await this.#exchange(channel, preparation, {}, signal);
    return channel;
  }

  /**
   * Post a message, and pass events on to their listeners until its answer comes.
   * @param {Channel} channel
   * @param {object} message
   * @param {Listeners} listeners
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  #exchange(channel, message, listeners, signal) {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.onabort = () => reject(signal.reason);
      this.#receive = (data) => {
        if ("crash" in data) reject(data.crash);
        else if ("ready" in data) resolve({});
        else if ("reply" in data) resolve(JSON.parse(data.reply));
        else if (Object.hasOwn(listeners, data.event)) {
          listeners[data.event](/** @type {never} */ (JSON.parse(data.json)));
        }
      };
      channel.post(message);
    });
  }
}
