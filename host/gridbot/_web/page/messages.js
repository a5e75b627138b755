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
 * The focus starts on No, so that a key pressed by habit moves no robot.
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export function ask(question) {
  const [box, before] = [find("#question"), document.activeElement];
  find("p", box).textContent = question;
  box.hidden = false;
  find("#no").focus();
  return new Promise((resolve) => {
    for (const button of [find("#yes"), find("#no")]) {
      button.onclick = () => {
        box.hidden = true;
        if (before instanceof HTMLElement) before.focus();
        resolve(button.id === "yes");
      };
    }
  });
}

/** Answer an open question with No. */
export function withdrawQuestion() {
  if (!find("#question").hidden) find("#no").click();
}
