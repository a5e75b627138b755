// The page's handle on one Python worker. It starts when it is first needed, and takes one action
// at a time. Python cannot be interrupted, so to cancel is to end the worker; the next action
// starts another.

import { Task } from "../messages.js";
import { exchange, openWorker } from "./channel.js";
import { fetchRuntime } from "./runtime.js";

/** @import { Listeners, Reply, Request } from "../types.d.ts" */
/** @import { Channel } from "./channel.js" */

export const CAN_SUSPEND = "Suspending" in WebAssembly;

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
  /** @type {Task | undefined} */
  #task;

  /**
   * @param {{open?: (life: AbortSignal) => Promise<Channel>, suspends?: boolean}} options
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
    this.#starting ??= this.#start(signal, action);
    this.#starting.catch(() => signal.aborted || this.end());
  }

  /**
   * @param {string} action
   * @param {Request} request
   * @param {Listeners} listeners
   * @returns {Promise<Reply>} one that is only `cancelled` if the worker was ended first
   */
  perform(action, request, listeners = {}) {
    const { signal } = this.#life;
    const call = { action, request, suspends: this.#suspends };
    const reply = this.#queue.then(() => this.#call(call, signal, listeners));
    this.#queue = reply;
    return reply;
  }

  /**
   * Send a message to the action that is at work.
   * @param {string} kind
   * @param {unknown} data
   */
  send(kind, data = null) {
    this.#channel?.postMessage({ message: [kind, data] });
  }

  end() {
    this.#life.abort();
    this.#life = new AbortController();
    this.#starting = this.#channel = undefined;
  }

  /**
   * @param {object} call
   * @param {AbortSignal} life
   * @param {Listeners} listeners
   */
  async #call(call, life, listeners) {
    const task = new Task("Starting Python", () => this.onCancel());
    this.#task = task;
    /** @type {Listeners} */
    const all = { progress: (text) => task.update(text), underway: () => task.end(), ...listeners };
    try {
      life.throwIfAborted();
      this.#starting ??= this.#start(life);
      const channel = await this.#starting;
      task.update("Working");
      return JSON.parse(await exchange(channel, call, life, all));
    } catch (error) {
      if (life.aborted) return { cancelled: true };
      this.end();
      return { error: `Python has failed. Try again, or reload the page.\n${error}` };
    } finally {
      task.end();
      this.#task = undefined;
    }
  }

  /**
   * @param {AbortSignal} life
   * @param {string} [action]
   */
  async #start(life, action) {
    const runtime = await fetchRuntime(life, (share) => {
      this.#task?.update(share < 1 ? "Loading Python" : "Starting Python", share % 1 || undefined);
    });
    const channel = await this.#open(life);
    await exchange(channel, { runtime }, life);
    if (action) await exchange(channel, { action, request: { work: {} }, prepares: true }, life);
    this.#channel = channel;
    return channel;
  }
}
