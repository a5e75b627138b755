// The board as the page sees it: its port, the Python worker that speaks to it, and its place in
// the top bar. What the bytes mean is Python's business alone.

import { find, findAll } from "../dom.js";
import { ask, notify, withdrawQuestion } from "../messages.js";
import { Python } from "../python/python.js";
import { Port } from "./port.js";

/** @import { Listeners, Reply, Request, Values } from "../types.d.ts" */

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
  if (!("Suspending" in WebAssembly)) {
    return "This browser is too old to reach a board. Update it. Everything else works here.";
  }
  return "";
}

export class Board {
  #python = new Python({ suspends: true });
  #settings;
  /** @type {Port | undefined} */
  #port;
  #stopBytes = new Uint8Array();
  #name = "";
  #holding = false;

  /** @param {() => Values} settings gives the values of the Board page's form */
  constructor(settings) {
    this.#settings = settings;
    this.#python.onCancel = () => {
      this.#port?.write(this.#stopBytes);
      withdrawQuestion();
      this.#python.end();
    };
    find("#hold").onclick = () => this.#python.send("control", this.#holding ? "resume" : "hold");
  }

  /** Let the user choose a port. False if they chose none. */
  async connect() {
    this.#python.prepare();
    const chosen = await navigator.serial.requestPort().catch(() => undefined);
    if (!chosen) return false;
    this.#port = new Port(
      chosen,
      (bytes) => this.#python.busy && this.#python.send("read", toHex(bytes)),
      (reason) => this.#python.send("gone", reason),
    );
    this.#show();
    return true;
  }

  async disconnect() {
    if (this.#python.busy) this.#python.onCancel();
    const port = this.#port;
    this.#port = undefined;
    this.#name = "";
    this.#show();
    await port?.close();
  }

  /** The bytes go out at once. Python then confirms the stop, whenever it is free to. */
  async stop() {
    this.#port?.write(this.#stopBytes);
    if (this.#python.busy) {
      this.#python.send("control", "stop");
      withdrawQuestion();
    } else if (this.#port && this.#name) {
      const { error } = await this.perform("board.stop", { work: {} });
      if (error) notify(error, { lasting: true });
    }
  }

  /**
   * @param {string} action
   * @param {Request} request
   * @param {Listeners} listeners
   * @param {File} [file]
   * @returns {Promise<Reply>}
   */
  async perform(action, request, listeners = {}, file = undefined) {
    if (!this.#port) return { error: "No board is connected. Connect one on the Board page." };
    if (this.#python.busy) return { error: "The board is busy. Wait for it, or press Stop." };
    const withSettings = { ...request, settings: this.#settings() };
    const all = { ...listeners, ...this.#listeners };
    const reply = await this.#python.perform(action, withSettings, all, file);
    this.#show();
    return reply;
  }

  #listeners = /** @satisfies {Listeners} */ ({
    open: async () => this.#python.send("answer", await this.#open()),
    write: (/** @type {string} */ hex) => this.#port?.write(fromHex(hex)),
    question: async (/** @type {string} */ text) => this.#python.send("answer", await ask(text)),
    firmware: (/** @type {{stop: string, name: string} | null} */ firmware) => {
      this.#stopBytes = fromHex(firmware?.stop ?? "");
      this.#name = firmware?.name ?? "";
    },
    state: (/** @type {{name: string, place: string}} */ state) => this.#show(state),
  });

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

  /** @param {{name: string, place: string}} [run] */
  #show(run) {
    const connected = this.#port !== undefined;
    for (const element of findAll("[data-needs-board]")) element.hidden = !connected;
    for (const element of findAll("[data-needs-no-board]")) element.hidden = connected;
    const idle = connected ? `Board: ${this.#name || "connected"}` : "";
    find("#robot").textContent = run ? `Robot ${run.name} at ${run.place}` : idle;
    this.#holding = run?.name === "held" || run?.name === "holding";
    find("#hold").hidden = !run;
    find("#hold").textContent = this.#holding ? "Resume" : "Hold";
  }
}
