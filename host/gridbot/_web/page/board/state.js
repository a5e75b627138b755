// The board's one state, in the strip that every page shows. It holds only what the board has said.

import { find, findAll } from "../dom.js";

/** @import { BoardState } from "../types.d.ts" */

export class Status {
  /** @type {BoardState} */
  state = { name: "unplugged", cell: "", isThere: false };
  #strip = find("#board-strip");
  #plugged = false;

  constructor() {
    find("#close-report").onclick = () => this.report({});
  }

  get isInRun() {
    return this.state.name === "running" || this.state.name === "held";
  }

  /** @param {BoardState} state */
  set(state) {
    const unknown = state.name === "unknown";
    this.state = unknown ? { ...state, cell: state.cell || this.state.cell } : state;
    this.#show();
  }

  /** The board has gone quiet, and its robot may have moved since. */
  loseTouch() {
    this.set({ name: "unknown", cell: "", isThere: false });
  }

  /** @param {boolean} plugged */
  setPlugged(plugged) {
    this.#plugged = plugged;
    for (const element of findAll("[data-needs-board]")) element.hidden = !plugged;
    for (const element of findAll("[data-needs-no-board]")) element.hidden = plugged;
    if (plugged || this.isInRun || this.state.name === "unknown") this.loseTouch();
    else this.set({ name: "unplugged", cell: "", isThere: false });
  }

  /**
   * How the last action on the board ended. The next one takes this away.
   * @param {{notice?: string, error?: string}} ending
   */
  report({ notice, error }) {
    const text = [notice, error].filter(Boolean).join("\n");
    find("#report").textContent = text;
    find("#report").classList.toggle("failure", Boolean(error));
    find("#close-report").hidden = !text;
    if (text) this.#show();
  }

  #show() {
    this.#strip.hidden = false;
    this.#strip.dataset.state = this.state.name;
    const [line, words] = [find("#robot"), this.#words()];
    if (line.textContent !== words) line.textContent = words; // or it would be read aloud again
    find("#hold").textContent = this.state.name === "held" ? "Resume" : "Hold";
  }

  #words() {
    const { name, cell, isThere } = this.state;
    if (name === "unplugged") return "Board unplugged";
    const state = name === "unknown" ? "Robot's state unknown" : `Robot ${name}`;
    const lost = name === "unknown" ? "" : ", position unknown";
    const place = isThere ? ` at ${cell}` : `${lost}, last counted at ${cell}`;
    return `${this.#plugged ? "" : "Board unplugged. "}${state}${cell && place}`;
  }
}
