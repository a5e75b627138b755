// Finding elements, and handing files to and from the user.

/**
 * The one element that the page's own markup is known to have.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return /** @type {HTMLElement} */ (element);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {string} selector of a script element that holds JSON */
export function embeddedJson(selector) {
  return JSON.parse(find(selector).textContent ?? "");
}

/** @param {KeyboardEvent} event */
export function isTyping(event) {
  const boxes = "textarea, select, [contenteditable], input:not([type]), input[type=number]";
  return event.target instanceof Element && event.target.closest(boxes) !== null;
}

/**
 * The one stretch of a text that must be replaced to make another, so that a caret can keep to it.
 * @param {string} before
 * @param {string} after
 */
export function difference(before, after) {
  let [from, to, end] = [0, before.length, after.length];
  while (from < to && from < end && before[from] === after[from]) from++;
  while (to > from && end > from && before[to - 1] === after[end - 1])
    [to, end] = [to - 1, end - 1];
  return { from, to, insert: after.slice(from, end) };
}

/** @returns {Promise<File | undefined>} */
export function chooseFile() {
  const input = document.createElement("input");
  input.type = "file";
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const link = document.createElement("a");
  // With a type for text, a browser would add .txt to a name such as BOAT.DAT.
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
