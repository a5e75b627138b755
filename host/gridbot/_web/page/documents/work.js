// A page's form, showing one of its documents. The markup of a control says what it is:
//
//   name="route"       a value of the document, which starts as the example has it
//   data-blank="..."   its value in a blank document, if that differs
//   data-final         Undo cannot take it back, as with a jury's reply
//   data-unsaved       it is no part of the document, and belongs to this tab. Such a tick is taken
//                      off when another document opens

import { difference } from "../dom.js";
import * as history from "./history.js";
import { STORAGE } from "./library.js";

/** @import { Doc, Step, Values } from "../types.d.ts" */
/** @import { Library } from "./library.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

const LONGEST_SHOWN = 50_000; // characters. Laying out much more in a box freezes the page.
const TYPING_STEP_MS = 2000;

/** @param {string} name of a value */
export const isFile = (name) => name.startsWith("file:");

/** @param {Control} control */
export function readValue(control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") {
    return control.checked ? "on" : "";
  }
  return control.value;
}

/** @param {string} text */
export function shortened(text) {
  if (text.length <= LONGEST_SHOWN) return text;
  return `# Too long to show here. Save writes all of it.\n${text.slice(0, 2000)}...`;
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
  } else if (control.value === value) {
    // It has just been typed, and the caret stays where it is.
  } else if (control instanceof HTMLTextAreaElement) {
    const shown = shortened(value);
    const { from, to, insert } = difference(control.value, shown);
    control.readOnly = shown !== value;
    control.setRangeText(insert, from, to, "end");
  } else {
    control.value = value;
  }
}

/** Sends "open" when another document is opened, and "change" with the names of changed values. */
export class Work extends EventTarget {
  /** The document's values, and the unsaved ones. @type {Readonly<Values>} */
  values = {};
  /** @type {Values} */
  example = {};
  /** @type {Values} */
  blank = {};
  page;
  doc;
  #library;
  #controls;
  /** @type {Values} */
  #unsaved = {};
  #typing = { run: "", until: 0 };

  /**
   * @param {HTMLFormElement} form
   * @param {Library} library
   */
  constructor(form, library) {
    super();
    this.page = form.dataset.name ?? "";
    this.#library = library;
    this.#controls = /** @type {Control[]} */ ([...form.querySelectorAll("[name]")]);
    for (const control of this.#controls) {
      if (!control.matches(":not([type=radio]), :checked")) continue;
      const [{ name, dataset }, value] = [control, readValue(control)];
      if ("unsaved" in dataset) this.#unsaved[name] = value;
      else [this.example[name], this.blank[name]] = [value, dataset.blank ?? value];
    }
    this.doc = this.#lastDocument();
    this.#show();
    library.addEventListener("change", () => {
      if (this.documents().includes(this.doc)) this.#show();
      else this.open(this.#lastDocument());
    });
  }

  /** The values that hold a script's other files, such as "file:helpers.py". */
  get files() {
    return Object.fromEntries(Object.entries(this.values).filter(([name]) => isFile(name)));
  }

  documents() {
    return this.#library.all().filter(({ page }) => page === this.page);
  }

  /** @param {Doc} doc */
  open(doc) {
    this.doc = doc;
    for (const { name, type } of this.#controls) {
      if (type === "checkbox" && this.is(name, "unsaved")) this.#unsaved[name] = "";
    }
    this.endStep();
    this.#show();
    this.dispatchEvent(new Event("open"));
  }

  /**
   * Open values as a new document. One that has just these, and has never changed, serves again.
   * @param {string} name
   * @param {Values} given
   */
  openNew(name, given) {
    const values = { ...this.blank, ...this.#takeUnsaved(given) };
    const contents = { page: this.page, name, values };
    const isUnchanged = (/** @type {Doc} */ doc) => !doc.earlier.length && !doc.later.length;
    this.open(this.#library.like(contents).find(isUnchanged) ?? this.#library.add(contents));
    this.#library.save(this.doc);
  }

  /**
   * @param {Step} changes
   * @param {{continued?: boolean, doc?: Doc}} options
   *   A change that is `continued` is one step to undo with the last.
   */
  change(changes, { continued = false, doc = this.doc } = {}) {
    const before = doc.values;
    const step = history.stepBetween(before, { ...before, ...this.#takeUnsaved(changes) });
    const isFinal = Object.keys(step).some((name) => this.is(name, "final"));
    if (isFinal) history.apply(doc, step);
    else history.edit(doc, step, continued);
    if (Object.keys(step).length) {
      this.endStep();
      this.#library.save(doc);
    }
    this.#show();
  }

  /**
   * Take what the user has typed. A step to undo is a run of keys that add, or that delete, within
   * one line and with no long pause.
   * @param {string} name
   * @param {string} value
   */
  type(name, value) {
    const before = this.values[name];
    if (value === before) return;
    const { from, to, insert } = difference(before, value);
    const isOneKey = to - from + insert.length === 1;
    const run = `${name} ${insert ? "adds" : "deletes"}`;
    const continued = isOneKey && run === this.#typing.run && Date.now() < this.#typing.until;
    this.change({ [name]: value }, { continued });
    if (isOneKey && insert !== "\n") this.#typing = { run, until: Date.now() + TYPING_STEP_MS };
  }

  /** The next key begins a new step to undo. */
  endStep() {
    this.#typing = { run: "", until: 0 };
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    history.travel(this.doc, way);
    this.endStep();
    this.#library.save(this.doc);
  }

  /**
   * Whether a value's control has the attribute data-QUALITY. That of "file:a.py" is "file".
   * @param {string} name
   * @param {string} quality
   */
  is(name, quality) {
    const [kind] = name.split(":");
    return this.#controls.some((control) => control.name === kind && quality in control.dataset);
  }

  /**
   * Keep the unsaved ones among some values, and return the others.
   * @template {Step} Given
   * @param {Given} values
   */
  #takeUnsaved(values) {
    const others = { ...values };
    for (const name of Object.keys(this.#unsaved)) {
      this.#unsaved[name] = values[name] ?? this.#unsaved[name];
      delete others[name];
    }
    return others;
  }

  #show() {
    const before = this.values;
    this.values = { ...this.blank, ...this.doc.values, ...this.#unsaved };
    const changed = Object.keys(history.stepBetween(before, this.values));
    for (const control of this.#controls) {
      if (changed.includes(control.name)) showValue(control, this.values[control.name]);
    }
    this.#inThisTab((storage, key) => storage.setItem(key, this.doc.id));
    if (changed.length) this.dispatchEvent(new CustomEvent("change", { detail: changed }));
  }

  /** The one that this tab had open, or else the one that was changed last, or else the example. */
  #lastDocument() {
    const id = this.#inThisTab((storage, key) => storage.getItem(key));
    const documents = this.documents().sort((a, b) => b.changed - a.changed);
    const example = { page: this.page, name: "Example", values: this.example };
    return documents.find((doc) => doc.id === id) ?? documents[0] ?? this.#library.add(example);
  }

  /** @param {(storage: Storage, key: string) => unknown} use */
  #inThisTab(use) {
    try {
      return use(sessionStorage, `${STORAGE} ${this.page}`);
    } catch {
      return undefined; // The library tells the user that storage is refused.
    }
  }
}
