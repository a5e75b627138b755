// The board as the page sees it: its port, the Python worker that speaks to it, and its state.
// What the bytes mean is Python's business alone.

import { find } from "../dom.js";
import { ask, withdrawQuestion } from "../messages.js";
import { CAN_SUSPEND, Python } from "../python/python.js";
import { Port } from "./port.js";
import { Status } from "./state.js";

/** @import { BoardState, Listeners, Reply, Request } from "../types.d.ts" */
/** @typedef {Record<"stop" | "here" | "bye", string>} Frames */

const PRESENCE_MS = 500;
const STOPPING_MS = 3000; // for which Disconnect waits to hear that the robot has stopped
const LOOK_AGAIN_MS = 500;
const CANCELLED_INSTALL =
  "The installation was cancelled. The board will still start, with its old firmware or the new.";

/** @param {Uint8Array} bytes */
const toHex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (two) => Number.parseInt(two, 16));

/** Why this browser cannot reach a board, or "" if it can. */
export function whyNoBoard() {
  if (!isSecureContext) {
    return (
      "This page came over plain HTTP, so the browser allows it neither a board nor use offline." +
      " Both need HTTPS or localhost. Everything else works."
    );
  }
  if (!("serial" in navigator)) {
    return (
      "This browser has no Web Serial, so it cannot reach a board." +
      " Chrome and Edge on a computer or a Chromebook can. Everything else works here."
    );
  }
  if (!CAN_SUSPEND) {
    return "This browser is too old to reach a board. Update it. Everything else works here.";
  }
  return "";
}

export class Board {
  /** Called when the port has gone, or has been given up. */
  onUnplugged = () => {};
  #python = new Python({ suspends: true });
  #status = new Status();
  #settings;
  /** @type {Port | undefined} */
  #port;
  /** What needs no reply, as hex. Null unless the board has gridbot. @type {Frames | null} */
  #frames = null;
  #stops = 0; // so that an action that is waiting does not begin after one
  /** The action that is at work. @type {Promise<Reply> | undefined} */
  #action;
  /** @type {{begun: Promise<unknown>, ended: Promise<Reply>} | undefined} */
  #idling;

  /** @param {() => import("../documents/work.js").Work} settings gives the Board page's work */
  constructor(settings) {
    this.#settings = settings;
    setInterval(() => this.#notify("here"), PRESENCE_MS);
    find("[name=sensors]").addEventListener("change", () => this.#endIdling());
    this.#python.onCancel = () => {
      this.#notify("stop");
      withdrawQuestion();
      this.#python.end();
    };
    find("#hold").onclick = () => {
      this.#python.send("control", this.#status.state.name === "held" ? "resume" : "hold");
    };
  }

  /** Whether closing the tab would cut something short. */
  get busy() {
    return this.#action !== undefined;
  }

  /** Let the user choose a port. False if they chose none. */
  async connect() {
    this.#python.prepare();
    const chosen = await navigator.serial.requestPort().catch(() => undefined);
    if (!chosen) return false;
    await this.disconnect();
    this.#port = new Port(chosen, {
      bytes: (bytes) => this.#python.busy && this.#python.send("read", toHex(bytes)),
      gone: (reason) => {
        this.#python.send("gone", reason);
        this.#setPlugged(false);
      },
      back: () => {
        this.#setPlugged(true);
        this.#idle();
      },
    });
    this.#frames = null; // until this board has shown that it has gridbot
    this.#setPlugged(true);
    return true;
  }

  /** A run is stopped first, so that the board can still say where that left its robot. */
  async disconnect() {
    if (this.#action) {
      this.stop();
      const timer = setTimeout(this.#python.onCancel, STOPPING_MS);
      await this.#action;
      clearTimeout(timer);
    }
    const port = this.#port;
    this.#port = undefined;
    await this.#endIdling();
    port?.write(fromHex(this.#frames?.bye ?? ""));
    await port?.close();
    if (port) this.#setPlugged(false);
  }

  /** The bytes go out at once. Python then confirms the stop, whenever it is free to. */
  stop() {
    this.#stops++;
    this.#notify("stop");
    if (this.busy) {
      this.#python.send("control", "stop");
      withdrawQuestion();
    } else if (this.#port?.plugged && this.#frames) {
      this.perform("idle.stop", { work: {} });
    }
  }

  /** @param {unknown} answer to what the action that is at work has asked */
  answer(answer) {
    this.#python.send("answer", answer);
  }

  /**
   * The reply's notice and error go to the board's own strip, and are not passed on.
   * @param {string} action
   * @param {Request} request
   * @param {Listeners} listeners
   * @returns {Promise<Reply>}
   */
  async perform(action, request, listeners = {}) {
    if (!this.#port?.plugged || this.#action) {
      const error = this.#action
        ? "The board is busy. Wait for it, or press Stop."
        : "No board is connected. Plug one in, and connect it on the Board page.";
      this.#status.report({ error });
      return {};
    }
    this.#status.report({});
    const stops = this.#stops;
    this.#action = this.#endIdling().then(() =>
      stops === this.#stops ? this.#perform(action, request, listeners) : {},
    );
    const { notice, error, ...reply } = await this.#action;
    this.#action = undefined;
    const cancelled = action === "firmware.install" ? CANCELLED_INSTALL : "Cancelled.";
    this.#status.report({ notice, error: reply.cancelled ? cancelled : error });
    this.#idle();
    return reply;
  }

  /**
   * @param {string} action
   * @param {Request} request
   * @param {Listeners} listeners
   */
  async #perform(action, request, listeners) {
    const withSettings = { ...request, settings: { ...this.#settings().values, recording: "" } };
    const all = { ...listeners, ...this.#listeners };
    const reply = await this.#python.perform(action, withSettings, all);
    // Nothing follows a run that is left open, so its last state may not hold for long.
    const brokeOff = reply.cancelled || (reply.error && this.#status.state.name === "running");
    if (brokeOff) this.#status.loseTouch();
    find("#hold").hidden = true;
    return reply;
  }

  /** While no action is at work, Python follows the board's state and keeps the robot ours. */
  async #idle() {
    if (this.#action || this.#idling || !this.#port?.plugged || !this.#frames) return;
    let attending = () => {};
    const begun = new Promise((resolve) => {
      attending = () => resolve(undefined);
    });
    const ended = this.#perform("idle.attend", { work: {} }, { attending });
    this.#idling = { begun, ended };
    const { cancelled } = await ended;
    this.#idling = undefined;
    find("#sensors").textContent = "";
    if (!cancelled) setTimeout(() => this.#idle(), LOOK_AGAIN_MS);
  }

  async #endIdling() {
    if (!this.#idling) return;
    const { begun, ended } = this.#idling;
    await Promise.race([begun, ended]); // A message that came sooner would be lost.
    this.#python.send("control", "leave");
    await ended;
  }

  #listeners = /** @satisfies {Listeners} */ ({
    open: async () => this.answer(await this.#open()),
    write: (/** @type {string} */ hex) => this.#port?.write(fromHex(hex)),
    question: async (/** @type {{text: string}} */ question) => this.answer(await ask(question)),
    sensors: (/** @type {string} */ text) => find("#sensors").replaceChildren(text),
    recording: (/** @type {string} */ recording) => this.#settings().change({ recording }),
    firmware: (/** @type {Frames | null} */ frames) => {
      this.#frames = frames;
      if (!frames) this.#status.loseTouch();
    },
    state: (/** @type {BoardState} */ state) => {
      // Python may be a moment behind a cable that has been pulled.
      if (this.#port?.plugged || state.name === "unknown") this.#status.set(state);
      find("#hold").hidden = !this.#status.isInRun || !this.busy;
    },
  });

  /** @param {keyof Frames} name */
  #notify(name) {
    if (this.#frames) this.#port?.write(fromHex(this.#frames[name]));
  }

  /** What kept the port from opening, or "". */
  async #open() {
    try {
      await this.#port?.open();
      return "";
    } catch (error) {
      const advice = "Check the cable, and close Thonny or any other program or tab using it.";
      return `the port does not open (${/** @type {Error} */ (error).message}). ${advice}`;
    }
  }

  /** @param {boolean} plugged */
  #setPlugged(plugged) {
    this.#status.setPlugged(plugged);
    if (!plugged) this.onUnplugged();
  }
}
