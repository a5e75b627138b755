// The values of one page's form: kept across a reload, undone, and carried by a link.

import { notify } from "./messages.js";

/** @import { Values } from "./types.d.ts" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

const VERSION = 1; // of what is stored
const UNDO_STEPS = 100;
const STORED_UNDO_CHARACTERS = 100_000;
const LONGEST_SHOWN = 50_000; // characters. Laying out much more in a box freezes the page.
const LONGEST_LINK = 30_000;

/** @param {Control} control */
export function readValue(control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") {
    return control.checked ? "on" : "";
  }
  return control.value;
}

/**
 * @param {Control} control
 * @param {string} value
 */
function showValue(control, value) {
  if (control instanceof HTMLInputElement && control.type === "radio") {
    control.checked = control.value === value;
  } else if (control instanceof HTMLInputElement && control.type === "checkbox") {
    control.checked = value !== "";
  } else if (control instanceof HTMLTextAreaElement) {
    control.readOnly = value.length > LONGEST_SHOWN;
    const start = `# Too long to edit here. Press Save for all of it.\n${value.slice(0, 2000)}...`;
    control.value = control.readOnly ? start : value;
  } else {
    control.value = value;
  }
}

/** Sends "change" after anything but the user's own typing or clicking has changed the values. */
export class Work extends EventTarget {
  /** @type {Readonly<Values>} */
  values;
  #form;
  #controls;
  #key;
  /** @type {Values} */
  #defaults = {};
  /** @type {Values[]} */
  #earlier = [];
  #typingIn = ""; // A run of keys in one box is one step to undo.

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super();
    this.#form = form;
    this.#controls = /** @type {Control[]} */ ([...form.querySelectorAll("[name]")]);
    this.#key = `gridbot ${location.pathname.replace(/index\.html$/, "")} ${form.dataset.name}`;
    for (const control of this.#controls) {
      if (control.matches(":not([type=radio]), :checked")) {
        this.#defaults[control.name] = readValue(control);
      }
    }
    this.values = this.#defaults;
    this.#restore();
  }

  get isExample() {
    return this.#linked().every((name) => this.values[name] === this.#defaults[name]);
  }

  /**
   * Take what the user has typed or chosen in a control.
   * @param {string} name
   * @param {string} value
   */
  take(name, value) {
    if (value === this.values[name]) return;
    if (this.#typingIn !== name) this.remember();
    this.#typingIn = name;
    this.values = { ...this.values, [name]: value };
    this.#store();
  }

  /** Make the present values a step that Undo comes back to. */
  remember() {
    this.#earlier = [...this.#earlier.slice(1 - UNDO_STEPS), this.values];
    this.#typingIn = "";
  }

  /** @param {Values} changes */
  change(changes) {
    const before = this.values;
    this.values = { ...before, ...changes };
    for (const control of this.#controls) {
      const value = this.values[control.name];
      if (value !== before[control.name]) showValue(control, value);
    }
    this.#store();
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    this.#typingIn = "";
    this.change(this.#earlier.pop() ?? {});
  }

  /** @param {Values} values which take the place of all the present ones */
  replace(values) {
    this.remember();
    this.change({ ...this.#defaults, ...values });
  }

  /** The address of a link that carries the exercise, or undefined if it is too large for one. */
  link() {
    const carried = new URLSearchParams(this.#linked().map((name) => [name, this.values[name]]));
    const address = `${location.href.split("#")[0]}#${this.#form.dataset.name}?${carried}`;
    return address.length <= LONGEST_LINK ? address : undefined;
  }

  /** @param {URLSearchParams} carried by a link, of which only the expected names are taken */
  openLink(carried) {
    const names = this.#linked().filter((name) => carried.has(name));
    this.replace(Object.fromEntries(names.map((name) => [name, carried.get(name) ?? ""])));
  }

  #linked() {
    return this.#form.dataset.linked?.split(" ") ?? [];
  }

  #store() {
    let characters = 0;
    const tooOld = this.#earlier.findLastIndex((values) => {
      for (const value of Object.values(values)) characters += value.length;
      return characters > STORED_UNDO_CHARACTERS;
    });
    const earlier = this.#earlier.slice(tooOld + 1);
    const stored = { version: VERSION, values: this.values, earlier };
    try {
      localStorage.setItem(this.#key, JSON.stringify(stored));
    } catch {
      notify("The browser will not keep this work across a reload. Save it as a file.");
    }
  }

  #restore() {
    try {
      const { version, values, earlier } = JSON.parse(localStorage.getItem(this.#key) ?? "{}");
      if (version !== VERSION) return;
      this.#earlier = [...earlier];
      this.change(values);
    } catch {
      // Storage that is forbidden or damaged leaves the example in place.
    }
  }
}
