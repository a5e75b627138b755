// The list of a page's documents, and its buttons. macros.html has the markup.

import { chooseFile, find } from "../dom.js";
import { notify } from "../messages.js";
import { linkTo, valuesInLink } from "./links.js";
import { openAll, saveAll } from "./transfer.js";

/** @import { Section } from "../section.js" */
/** @import { Library } from "./library.js" */

export class DocumentBar {
  #form;
  #work;
  #library;
  #list;
  #name;
  #linked;
  #answer;

  /**
   * @param {Section} section
   * @param {Library} library
   */
  constructor({ form, work, commands }, library) {
    this.#form = form;
    this.#work = work;
    this.#library = library;
    this.#list = /** @type {HTMLSelectElement} */ (find(".documents select", form));
    this.#name = /** @type {HTMLInputElement} */ (find(".documents input", form));
    this.#linked = form.dataset.linked?.split(" ") ?? [];
    this.#answer = form.dataset.answer;
    Object.assign(commands, {
      undo: () => work.travel("undo"),
      redo: () => work.travel("redo"),
      blank: () => work.openNew("New", {}),
      example: () => work.openNew("Example", work.example),
      rename: () => this.#rename(),
      remove: () => this.#remove(),
      saveAll: () => saveAll(library),
      openAll: () => this.#openAll(),
      link: () => this.#copyLink(this.#linked.filter((name) => name !== this.#answer)),
      linkWithAnswer: () => this.#copyLink([...this.#linked, ...Object.keys(work.files)]),
    });
    this.#list.onchange = () => work.open(work.documents()[this.#list.selectedIndex]);
    library.addEventListener("change", () => this.#show());
    work.addEventListener("open", () => this.#show());
    document.addEventListener("keydown", (event) => this.#key(event));
    this.#show();
  }

  /** @param {string} query what the address carries */
  openLink(query) {
    try {
      this.#work.openNew("From a link", valuesInLink(query, this.#linked));
    } catch (error) {
      notify(/** @type {Error} */ (error).message, { lasting: true });
    }
  }

  #show() {
    const [{ doc }, documents] = [this.#work, this.#work.documents()];
    const names = documents.map(({ name }) => name);
    if (String([...this.#list.options].map(({ label }) => label)) !== String(names)) {
      this.#list.replaceChildren(...names.map((name) => new Option(name)));
    }
    this.#list.selectedIndex = documents.indexOf(doc);
    // A button that was disabled outright would lose the keyboard's focus.
    find("[data-do=undo]", this.#form).ariaDisabled = String(!doc.earlier.length);
    find("[data-do=redo]", this.#form).ariaDisabled = String(!doc.later.length);
  }

  /**
   * The browser's own Undo knows only what was typed in one box, so the document's takes its keys.
   * @param {KeyboardEvent} event
   */
  #key(event) {
    if (this.#form.hidden || event.target === this.#name) return;
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    // On a keyboard with another alphabet, the key goes by its place.
    const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.slice(3)).toLowerCase();
    if (letter !== "z" && letter !== "y") return;
    event.preventDefault();
    this.#work.travel(letter === "z" && !event.shiftKey ? "undo" : "redo");
  }

  #rename() {
    const [box, { doc }] = [this.#name, this.#work];
    [box.hidden, this.#list.hidden, box.value] = [false, true, doc.name];
    box.focus();
    box.select();
    box.onkeydown = ({ key }) => {
      if (key === "Enter") box.blur();
    };
    box.onblur = () => {
      [box.hidden, this.#list.hidden, box.onblur] = [true, false, null];
      doc.name = box.value.trim() || doc.name;
      this.#library.save(doc);
    };
  }

  #remove() {
    const { doc } = this.#work;
    this.#library.remove(doc);
    const bringBack = () => {
      this.#library.save(doc);
      this.#work.open(doc);
    };
    notify(`"${doc.name}" is deleted.`, { lasting: true, bringBack });
  }

  async #openAll() {
    const file = await chooseFile();
    if (!file) return;
    try {
      const added = await openAll(this.#library, file);
      const here = added.findLast(({ page }) => page === this.#work.page);
      if (here) this.#work.open(here);
      notify(`Documents added to the pages' lists: ${added.length}.`);
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      notify(`${file.name} was not opened: ${cause}.`, { lasting: true });
    }
  }

  /** @param {string[]} names */
  async #copyLink(names) {
    const { page, values } = this.#work;
    const link = linkTo(page, Object.fromEntries(names.map((name) => [name, values[name]])));
    if (!link) {
      notify("This is too long for a link. Save it as a file.");
      return;
    }
    const holds = names.includes(this.#answer ?? "") ? `with your ${this.#answer}` : "alone";
    try {
      await navigator.clipboard.writeText(link);
      notify(`The link is copied. It holds the exercise ${holds}, and runs nothing by itself.`);
    } catch {
      notify(`Copy this link:\n${link}`, { lasting: true });
    }
  }
}
