// Changing a document, with Undo and Redo. A step holds only the values that it changes, and null
// for one that is absent. So a document can gain and lose values, such as a script's other files.

/** @import { Doc, Step, Values } from "../types.d.ts" */

const MOST_STEPS = 1000;
const MOST_CHARACTERS = 1_000_000; // in all the steps but the latest

/**
 * The step that turns `from` into `to`.
 * @param {Values} from
 * @param {Step} to
 * @returns {Step}
 */
export function stepBetween(from, to) {
  const names = Object.keys({ ...from, ...to }).filter((name) => from[name] !== to[name]);
  return Object.fromEntries(names.map((name) => [name, to[name] ?? null]));
}

/**
 * Make a change that Undo does not know of, and return the step that takes it back.
 * @param {Doc} doc
 * @param {Step} step
 */
export function apply(doc, step) {
  const before = doc.values;
  const present = Object.entries({ ...before, ...step }).filter(([, value]) => value !== null);
  doc.values = /** @type {Values} */ (Object.fromEntries(present));
  return stepBetween(doc.values, before);
}

/**
 * @param {Doc} doc
 * @param {Step} step
 * @param {boolean} continued whether one Undo takes back this and the last change together
 */
export function edit(doc, step, continued) {
  const back = apply(doc, step);
  if (!Object.keys(back).length) return;
  const last = doc.earlier.at(-1);
  if (continued && last) doc.earlier[doc.earlier.length - 1] = { ...back, ...last };
  else doc.earlier = [...latest(doc.earlier), back];
  doc.later = [];
}

/**
 * @param {Doc} doc
 * @param {"undo" | "redo"} way
 */
export function travel(doc, way) {
  const [from, to] = way === "undo" ? [doc.earlier, doc.later] : [doc.later, doc.earlier];
  const step = from.pop();
  if (step) to.push(apply(doc, step));
}

/** @param {Step[]} steps */
function latest(steps) {
  let characters = 0;
  const tooOld = steps.findLastIndex((step) => {
    for (const value of Object.values(step)) characters += value?.length ?? 0;
    return characters > MOST_CHARACTERS;
  });
  return steps.slice(tooOld + 1).slice(1 - MOST_STEPS);
}
