// All the user's documents, kept in IndexedDB and shared with the site's other tabs.
//
// A tab writes a document only over the revision that it has seen. If another tab has been quicker,
// this one's becomes a copy, and so neither is lost.

import { openDB } from "idb";
import { notify } from "../messages.js";
import { stepBetween } from "./history.js";

/** @import { Contents, Doc } from "../types.d.ts" */

/** Sites in two folders of one server keep their work apart. */
export const STORAGE = `gridbot ${location.pathname.replace(/index\.html$/, "")}`;
const VERSION = 1;
const STORE = "documents";

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Sends "change" when the list, a document or `trouble` may have changed. */
export class Library extends EventTarget {
  /** Why some work is not being kept, or "". */
  trouble = "";
  /** @type {Set<Doc>} */
  #documents = new Set();
  /** @type {Set<Doc>} */
  #unsaved = new Set();
  #jobs = 0;
  #queue = Promise.resolve();
  #tabs = new BroadcastChannel(STORAGE);
  #database = Promise.resolve().then(() =>
    openDB(STORAGE, VERSION, {
      upgrade: (database) => database.createObjectStore(STORE, { keyPath: "id" }),
      // A later release, in another tab, cannot upgrade the database while this one holds it.
      blocking: (_old, _new, { target }) => /** @type {IDBDatabase} */ (target).close(),
    }),
  );

  async load() {
    this.#tabs.onmessage = ({ data: id }) => this.#enqueue(() => this.#read(id));
    await this.#enqueue(async () => {
      this.#documents = new Set(await (await this.#database).getAll(STORE));
    });
    // Or a browser that is short of room may drop the work without asking.
    if (this.#documents.size) navigator.storage?.persist().catch(() => {});
  }

  /** Whether closing the tab now would lose nothing. */
  get isSaved() {
    return !this.#unsaved.size && !this.#jobs;
  }

  /** The documents, by name. */
  all() {
    return [...this.#documents].sort((a, b) => a.name.localeCompare(b.name, [], { numeric: true }));
  }

  /**
   * A new document, which is stored by its first `save`.
   * @param {Contents} contents
   */
  add({ page, name, values, earlier = [], later = [] }) {
    const own = { id: newId(), name: this.#freeName(page, name), revision: "", changed: 0 };
    /** @type {Doc} */
    const doc = { ...own, page, values, earlier, later };
    this.#documents.add(doc);
    return doc;
  }

  /**
   * The documents that hold just this.
   * @param {Contents} contents
   */
  like({ page, values }) {
    const same = (/** @type {Doc} */ doc) => !Object.keys(stepBetween(doc.values, values)).length;
    return this.all().filter((doc) => doc.page === page && same(doc));
  }

  /** @param {Doc} doc */
  save(doc) {
    doc.changed = Date.now();
    this.#documents.add(doc);
    this.#unsaved.add(doc);
    return this.#enqueue(async () => {
      for (const each of [...this.#unsaved]) await this.#write(each);
      this.trouble = "";
    });
  }

  /** @param {Doc} doc */
  remove(doc) {
    this.#documents.delete(doc);
    this.#unsaved.delete(doc);
    this.#enqueue(async () => {
      await (await this.#database).delete(STORE, doc.id);
      this.#tabs.postMessage(doc.id);
    });
  }

  /** @param {() => Promise<void>} job */
  #enqueue(job) {
    this.#jobs++;
    this.#queue = this.#queue
      .then(job)
      .catch((error) => {
        const full = error?.name === "QuotaExceededError";
        const cause = full ? "The browser's storage is full" : "The browser refuses to store it";
        this.trouble = `Your work is not being kept. ${cause}. Press Save all before you leave.`;
      })
      .then(() => {
        this.#jobs--;
        this.dispatchEvent(new Event("change"));
      });
    this.dispatchEvent(new Event("change"));
    return this.#queue;
  }

  /** @param {Doc} doc */
  async #write(doc) {
    const { store, done } = (await this.#database).transaction(STORE, "readwrite");
    const revision = newId();
    const put = async () => {
      const stored = await store.get(doc.id);
      if (stored && stored.revision !== doc.revision) this.#part(doc, stored);
      this.#unsaved.delete(doc);
      await store.put({ ...doc, revision });
    };
    try {
      await Promise.all([done, put()]);
    } catch (error) {
      if (this.#documents.has(doc)) this.#unsaved.add(doc);
      throw error;
    }
    doc.revision = revision;
    this.#tabs.postMessage(doc.id);
  }

  /**
   * @param {Doc} ours
   * @param {Doc} theirs
   */
  #part(ours, theirs) {
    this.#documents.add(theirs);
    Object.assign(ours, { id: newId(), name: this.#freeName(ours.page, `${ours.name}, copy`) });
    notify(`Another tab has changed "${theirs.name}" too. This tab's is kept as "${ours.name}".`);
  }

  /** @param {string} id of a document that another tab has written or removed */
  async #read(id) {
    const stored = await (await this.#database).get(STORE, id);
    const ours = this.all().find((doc) => doc.id === id);
    if (ours && this.#unsaved.has(ours)) return;
    if (stored) this.#documents.add(Object.assign(ours ?? {}, stored));
    else if (ours) this.#documents.delete(ours);
  }

  /**
   * @param {string} page
   * @param {string} wanted
   */
  #freeName(page, wanted) {
    const taken = new Set(this.all().flatMap((doc) => (doc.page === page ? [doc.name] : [])));
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
    return name;
  }
}
