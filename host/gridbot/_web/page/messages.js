// What the page says in its corner: work in progress, notices, and the question before a run.

import { find } from "./dom.js";

const QUICK_MS = 400; // Work that is done sooner is never shown.
const NOTICE_MS = 8000;

/** A piece of work that may take a while, with a button that cancels it. */
export class Task {
  #row;
  #timer;

  /**
   * @param {string} text
   * @param {() => void} cancel
   */
  constructor(text, cancel) {
    const { content } = /** @type {HTMLTemplateElement} */ (find("#task"));
    this.#row = /** @type {HTMLElement} */ (find("div", content).cloneNode(true));
    find("button", this.#row).onclick = cancel;
    this.#timer = setTimeout(() => find("#tasks").append(this.#row), QUICK_MS);
    this.update(text);
  }

  /**
   * @param {string} text
   * @param {number} [share] from 0 to 1, if it is known
   */
  update(text, share) {
    find("p", this.#row).textContent = text;
    const bar = find("progress", this.#row);
    if (share === undefined) bar.removeAttribute("value");
    else bar.setAttribute("value", String(share));
  }

  end() {
    clearTimeout(this.#timer);
    this.#row.remove();
  }
}

let noticeTimer = 0;

/**
 * @param {string} text
 * @param {{lasting?: boolean, bringBack?: () => void}} options
 *   A lasting notice stays until it is closed. `bringBack` gets a button.
 */
export function notify(text, { lasting = false, bringBack } = {}) {
  const notice = find("#notice");
  const close = () => {
    notice.hidden = true;
  };
  notice.hidden = false;
  find("p", notice).textContent = text;
  find("#close-notice").onclick = close;
  find("#bring-back").hidden = !bringBack;
  find("#bring-back").onclick = () => {
    close();
    bringBack?.();
  };
  clearTimeout(noticeTimer);
  if (!lasting) noticeTimer = setTimeout(close, NOTICE_MS);
}

/**
 * The last button declines, and gives null. The focus starts there, so that a key pressed by habit
 * moves no robot. Any other gives its label or, if there is a `box`, what was typed in that.
 * @param {{text: string, buttons?: string[], box?: boolean}} question
 * @returns {Promise<string | null>}
 */
export function ask({ text, buttons = ["Yes", "No"], box = false }) {
  withdrawQuestion();
  const [dialog, before] = [find("#question"), document.activeElement];
  const input = /** @type {HTMLInputElement} */ (find("input", dialog));
  find("p", dialog).textContent = text;
  [dialog.hidden, input.hidden, input.value] = [false, !box, ""];
  return new Promise((resolve) => {
    const row = buttons.map((label) => {
      const onclick = () => {
        dialog.hidden = true;
        if (before instanceof HTMLElement) before.focus();
        if (label === buttons.at(-1)) resolve(null);
        else resolve(box ? input.value : label);
      };
      return Object.assign(document.createElement("button"), { textContent: label, onclick });
    });
    row[0].classList.toggle("primary", row.length <= 3); // but not among equal choices
    find("div", dialog).replaceChildren(...row);
    input.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // or the key would also press the button that gets the focus back
      row[0].click();
    };
    (box ? input : row[row.length - 1]).focus();
  });
}

/** Decline an open question. */
export function withdrawQuestion() {
  if (!find("#question").hidden) find("#question button:last-child").click();
}
