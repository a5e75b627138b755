// What a script prints and reads. Only the end is kept, and it is laid out at most once a frame.

const KEPT_CHARACTERS = 20_000;

export class Output {
  #box;
  #keyboard;
  #text = "";
  #frame = 0;

  /**
   * @param {HTMLElement} box
   * @param {HTMLElement} keyboard
   */
  constructor(box, keyboard) {
    this.#box = box;
    this.#keyboard = /** @type {HTMLInputElement} */ (keyboard);
  }

  /**
   * The next line that the user types, or "" for the end of the input, which is Ctrl-D.
   * @returns {Promise<string>}
   */
  read() {
    const box = this.#keyboard;
    [box.hidden, box.value] = [false, ""];
    box.focus();
    return new Promise((resolve) => {
      box.onkeydown = (event) => {
        const isEnd = event.ctrlKey && event.code === "KeyD";
        if (event.isComposing || (event.key !== "Enter" && !isEnd)) return;
        event.preventDefault();
        const line = isEnd ? "" : `${box.value}\n`;
        this.#closeKeyboard();
        this.add(line);
        resolve(line);
      };
    });
  }

  #closeKeyboard() {
    if (document.activeElement === this.#keyboard) this.#box.focus();
    this.#keyboard.hidden = true;
  }

  clear() {
    this.#closeKeyboard();
    this.#text = "";
    this.#show();
  }

  /** @param {string} text */
  add(text) {
    this.#text = (this.#text + text).slice(-KEPT_CHARACTERS);
    this.#frame ||= requestAnimationFrame(() => this.#show());
  }

  /**
   * Say how the script ended, below all that it printed.
   * @param {{failure: string, summary: string}} lines
   */
  end({ failure, summary }) {
    this.#closeKeyboard();
    if (this.#text && !this.#text.endsWith("\n")) this.#text += "\n";
    this.#show(line("failure", failure), line("ending", summary));
  }

  /** @param {HTMLElement[]} last */
  #show(...last) {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#box.replaceChildren(...(this.#text ? [this.#text] : []), ...last);
    this.#box.scrollTop = this.#box.scrollHeight;
  }
}

/**
 * @param {string} className
 * @param {string} text
 */
function line(className, text) {
  const textContent = text.trimEnd().slice(-KEPT_CHARACTERS);
  return Object.assign(document.createElement("div"), { className, textContent });
}
