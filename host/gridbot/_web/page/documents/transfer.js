// Work that comes from elsewhere: the file that holds it all, and what release 1.1.0 stored.

import { download } from "../dom.js";
import { stepBetween } from "./history.js";
import { STORAGE } from "./library.js";

/** @import { Contents, Values } from "../types.d.ts" */
/** @import { Library } from "./library.js" */

const FORMAT = "gridbot work";
const VERSION = 1;
const LARGEST_FILE = 256 * 2 ** 20;
const NOT_WORK = ["tool", "best", "force", "width", "height"]; // among the values of 1.1.0

/**
 * An untouched example stays behind, and so do the settings for this computer's robot.
 * @param {Library} library
 */
export function saveAll(library) {
  const documents = library
    .all()
    .filter(({ page, changed }) => changed && page !== "board")
    .map(({ page, name, values, earlier, later }) => ({ page, name, values, earlier, later }));
  download("gridbot-work.json", JSON.stringify({ format: FORMAT, version: VERSION, documents }));
}

/**
 * Add a file's documents to the library, but for those that it has. A bad file throws its fault.
 * @param {Library} library
 * @param {File} file
 */
export async function openAll(library, file) {
  const added = [];
  for (const contents of await documentsIn(file)) {
    if (library.like(contents).some(({ name }) => name.startsWith(contents.name))) continue;
    const doc = library.add(contents);
    library.save(doc);
    added.push(doc);
  }
  return added;
}

/**
 * @param {File} file
 * @returns {Promise<Contents[]>}
 */
async function documentsIn(file) {
  if (file.size > LARGEST_FILE) throw new Error("it is past the limit of 256 MB");
  const saved = await new Response(file).json().catch(() => undefined);
  if (saved?.format !== FORMAT) throw new Error("it is not a whole file from Save all");
  if (saved.version !== VERSION) throw new Error("it is from a later gridbot. Update this site");
  if (!Array.isArray(saved.documents) || !saved.documents.every(isContents)) {
    throw new Error("a document in it is damaged");
  }
  return saved.documents;
}

/** @param {Contents} doc */
function isContents(doc) {
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const isStep = (/** @type {unknown} */ step) =>
    step instanceof Object && Object.values(step).every((value) => value === null || isText(value));
  return (
    doc?.values instanceof Object &&
    [doc.page, doc.name, ...Object.values(doc.values)].every(isText) &&
    [doc.earlier, doc.later].every((steps) => Array.isArray(steps) && steps.every(isStep))
  );
}

/**
 * Release 1.1.0 kept one slot for each page, with the whole values of each step to undo.
 * The slot is emptied only once its document is safely stored.
 * @param {Library} library
 * @param {string} page
 */
export async function adoptEarlierWork(library, page) {
  const key = `${STORAGE} ${page}`;
  try {
    const { version, values, earlier } = JSON.parse(localStorage.getItem(key) ?? "{}");
    if (version !== 1) return;
    const states = [...earlier, values].map(withOnlyWork);
    const steps = states.slice(1).map((state, index) => stepBetween(state, states[index]));
    const contents = { page, name: "Earlier work", values: withOnlyWork(values) };
    const changes = steps.filter((step) => Object.keys(step).length);
    await library.save(library.add({ ...contents, earlier: changes }));
    if (!library.trouble) localStorage.removeItem(key);
  } catch {
    // A slot that is forbidden or damaged is left as it is.
  }
}

/** @param {Values} values */
function withOnlyWork(values) {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !NOT_WORK.includes(name)));
}
