// A link that carries an exercise, as in #boat?v=2&field=...&end
//
// One with no `v` was written by hand or by release 1.1.0, and has no `end` to show that it is whole.

import { isFile } from "./work.js";

/** @import { Values } from "../types.d.ts" */

const VERSION = "2";
const LONGEST_LINK = 30_000;

/**
 * The address, or undefined if the values are too large for one.
 * @param {string} page
 * @param {Values} values
 */
export function linkTo(page, values) {
  const carried = new URLSearchParams({ v: VERSION, ...values });
  const address = `${location.href.split("#")[0]}#${page}?${carried}&end`;
  return address.length <= LONGEST_LINK ? address : undefined;
}

/**
 * The values that a link carries under the expected names. A bad link throws its fault.
 * @param {string} query
 * @param {string[]} names
 * @returns {Values}
 */
export function valuesInLink(query, names) {
  const carried = new URLSearchParams(query);
  const found = [...carried.keys()].filter((name) => names.includes(name) || isFile(name));
  if (!found.length || (carried.has("v") && !carried.has("end"))) {
    throw new Error("This link was cut short, so nothing was opened. Ask for the whole of it.");
  }
  if ((carried.get("v") ?? VERSION) !== VERSION) {
    throw new Error("This link is from a later gridbot, so nothing was opened.");
  }
  const text = (/** @type {string} */ name) => (carried.get(name) ?? "").replace(/\r\n?/g, "\n");
  return Object.fromEntries(found.map((name) => [name, text(name)]));
}
