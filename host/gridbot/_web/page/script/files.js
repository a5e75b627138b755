// The script and the files beside it, one of which is in the editor.

import { isFile } from "../documents/work.js";
import { find } from "../dom.js";
import { ask } from "../messages.js";

/** @import { Section } from "../section.js" */

const SCRIPT = "script";

/** @param {string} key of a document's value */
const nameOf = (key) => (key === SCRIPT ? "script.py" : key.slice("file:".length));

/** @param {string} key */
export const isCode = (key) => key === SCRIPT || isFile(key);

export class Files {
  #work;
  #list = /** @type {HTMLSelectElement} */ (find("#files"));
  /** @type {import("./editor.js").Editor | undefined} */
  #editor;

  /** @param {Section} section */
  constructor(section) {
    const { work, commands } = section;
    this.#work = work;
    commands.newFile = async () => {
      const text = "What is the new file's name, such as helpers.py or route.txt?";
      const name = await ask({ text, buttons: ["Add", "Cancel"], box: true });
      if (name) section.perform("python.add_file", { value: name.trim() });
    };
    commands.removeFile = () => this.#shown !== SCRIPT && work.change({ [this.#shown]: null });
    this.#list.onchange = () => work.change({ file: this.#list.value });
    work.addEventListener("open", () => work.change({ file: SCRIPT }));
    work.addEventListener("change", (event) => {
      // What Undo changes must be seen.
      const changed = /** @type {CustomEvent<string[]>} */ (event).detail.filter(isCode);
      if (changed.length === 1 && changed[0] !== this.#shown) work.change({ file: changed[0] });
      this.#show();
    });
    this.#show();
  }

  /** @param {() => void} run */
  async loadEditor(run) {
    const { Editor } = await import("./editor.js");
    this.#editor = new Editor(find("#editor"), this.#work.values[this.#shown], {
      typed: (text) => this.#work.type(this.#shown, text),
      run,
      leave: () => find("#output").focus(),
    });
  }

  /** @param {string} failure the editor goes to the last of the user's lines that this names */
  goToLineIn(failure) {
    for (const [, name, line] of [...failure.matchAll(/([^"\n]+)"?, line (\d+)/g)].reverse()) {
      const file = this.#keys.find((key) => nameOf(key) === name);
      if (!file) continue;
      this.#work.change({ file });
      this.#editor?.goTo(Number(line));
      return;
    }
  }

  get #keys() {
    return [SCRIPT, ...Object.keys(this.#work.files).sort()];
  }

  get #shown() {
    return this.#keys.find((key) => key === this.#work.values.file) ?? SCRIPT;
  }

  #show() {
    this.#list.replaceChildren(...this.#keys.map((key) => new Option(nameOf(key), key)));
    this.#list.value = this.#shown;
    find("[data-do=removeFile]").hidden = this.#shown === SCRIPT;
    if (this.#editor) this.#editor.text = this.#work.values[this.#shown];
  }
}
