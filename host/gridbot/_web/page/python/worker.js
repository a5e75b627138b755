// A worker that runs gridbot's actions in Pyodide. It imports nothing and fetches nothing, so that
// it can also run where there is no network (channel.js).
//
// The page sends {runtime} once, then {action, request} for each action. The worker answers each
// with {reply} or {crash}. Meanwhile the page may send {message}, and the worker {event, json}.
// A worker that is sent {snapshotOf} instead replies with the snapshot, and has no further use.
//
// After an action that `prepares`, each later one starts from the memory that it left.

const LIBRARY = "/gridbot";
const OPENED = "/opened"; // the working folder, so that an error names a file as its user does
const LARGEST_READ = 65 * 2 ** 20; // past the limit of every format, which Python then names

const START = `
import os, random, sys
random.seed()  # or every worker would draw the same numbers from the snapshot
sys.dont_write_bytecode = True
sys.path[:] = "${LIBRARY}", *filter(None, sys.path)  # without the folder of the opened files
os.makedirs("${OPENED}")
os.chdir("${OPENED}")

def start(send, next_messages):
    from gridbot._web.actions import Page, perform
    from pyodide.ffi import run_sync

    page = Page(send, lambda wait_ms: run_sync(next_messages(wait_ms)))
    return lambda action, request: perform(action, request, page)

start
`;

/** @type {import("pyodide").PyodideAPI} */
let pyodide;
/** @type {import("pyodide/ffi").PyCallable} */
let perform;
/** @type {unknown[]} */
let inbox = [];
let wake = () => {};
/** @type {{memory: Uint8Array, files: string} | undefined} */
let prepared;

/**
 * @param {Record<string, Blob>} files
 * @param {import("pyodide").PyodideConfig} options
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
async function loadFrom(files, options) {
  globalThis.fetch = async (url) => new Response(files[String(url).split("/").pop() ?? ""]);
  const load = (/** @type {string} */ name) => import(URL.createObjectURL(files[name]));
  const { loadPyodide } = await load("pyodide.mjs");
  const { default: createPyodideModule } = await load("pyodide.asm.mjs");
  return loadPyodide({ indexURL: "file:///runtime/", createPyodideModule, ...options });
}

/**
 * Pyodide's snapshots are not yet in its stable interface: check them when its pin changes.
 * @param {Record<string, Blob>} files
 */
async function makeSnapshot(files) {
  const memory = (await loadFrom(files, { _makeSnapshot: true })).makeMemorySnapshot();
  postMessage({ reply: new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (memory)]) });
}

/** @param {Record<string, Blob>} files */
async function start(files) {
  pyodide = await loadFrom(files, { _loadSnapshot: await files.snapshot.arrayBuffer() });
  for (const name of ["gridbot.zip", "libraries.zip"]) {
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir: LIBRARY });
  }
  const send = (/** @type {string} */ event, /** @type {string} */ json) => {
    postMessage({ event, json });
  };
  perform = pyodide.runPython(START)(send, nextMessages);
  postMessage({ reply: "" });
}

/**
 * The timer is the worker's, since a browser slows those of a page that is in the background.
 * @param {number} waitMs
 */
async function nextMessages(waitMs) {
  if (!inbox.length) {
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(resolve, waitMs);
    });
  }
  return JSON.stringify(inbox.splice(0));
}

/** Like the snapshots, this is not in Pyodide's stable interface. @returns {Uint8Array} */
const memory = () => Reflect.get(pyodide, "_module").HEAPU8;

/**
 * A listing that changes whenever a file does. Files are kept outside Python's memory.
 * @param {string} folder
 * @returns {string}
 */
function listing(folder = "") {
  const { FS } = pyodide;
  /** @type {string[]} */
  const all = FS.readdir(`${folder}/`);
  const names = all.filter((name) => !/^(\.\.?|dev|proc)$/.test(name));
  const entries = names.map((name) => {
    const { mode, size, mtime } = FS.lstat(`${folder}/${name}`);
    return `${name} ${FS.isDir(mode) ? listing(`${folder}/${name}`) : [size, Number(mtime)]}`;
  });
  return `(${entries})`;
}

/**
 * Putting the memory back takes a hundredth of the time that a new worker needs to start.
 * @param {string} reply says that the worker is spent if that would leave something behind
 */
function startAfresh(reply) {
  if (!prepared) return reply;
  const isClean = pyodide.FS.cwd() === OPENED && listing() === prepared.files;
  memory().set(prepared.memory);
  return isClean ? reply : JSON.stringify({ ...JSON.parse(reply), spent: true });
}

/** @param {{action: string, request: {file?: File}, suspends: boolean, prepares?: true}} call */
async function carryOut({ action, request, suspends, prepares }) {
  const { file } = request;
  inbox = [];
  // To gridbot "-" means standard input.
  const path = file?.name === "-" ? "./-" : file?.name;
  if (file && path) {
    pyodide.FS.writeFile(path, new Uint8Array(await file.slice(0, LARGEST_READ).arrayBuffer()));
  }
  const json = JSON.stringify({ ...request, file: path });
  const reply = suspends ? await perform.callPromising(action, json) : perform(action, json);
  if (path) pyodide.FS.unlink(path);
  if (prepares) prepared = { memory: memory().slice(), files: listing() };
  postMessage({ reply: prepares ? reply : startAfresh(reply) });
}

addEventListener("message", async ({ data }) => {
  try {
    if (data.snapshotOf) await makeSnapshot(data.snapshotOf);
    if (data.runtime) await start(data.runtime);
    if (data.action) await carryOut(data);
    if (data.message) {
      inbox.push(data.message);
      wake();
    }
  } catch (error) {
    postMessage({ crash: String(error) });
  }
});
