// Puts the app together: the pages, who performs their actions, the address, and Stop.

import { Board, whyNoBoard } from "./board/board.js";
import { DocumentBar } from "./documents/bar.js";
import { Library } from "./documents/library.js";
import { adoptEarlierWork } from "./documents/transfer.js";
import { find, findAll } from "./dom.js";
import { notify } from "./messages.js";
import { Python } from "./python/python.js";
import { ScriptPage } from "./script/script.js";
import { Section } from "./section.js";
import { Stage } from "./stage.js";

/** @import { Performer } from "./types.d.ts" */

/** In a game whose jury is the board, it takes these actions. @type {Record<string, string>} */
const AGAINST_THE_BOARD = { "chips.move": "board.move_chip", "chips.answer": "board.answer_chips" };
const FOR_THE_BOARD = /^(board|calibration|firmware)\./;

const stage = new Stage();
const library = new Library();
await library.load();
for (const form of document.forms) await adoptEarlierWork(library, form.dataset.name ?? "");
find("[name=seed]").setAttribute("value", String(Math.floor(Math.random() * 1_000_000)));

const python = new Python();
const board = new Board(() => sections.board.work);

/** @type {Performer} */
const performer = {
  perform(wanted, request, listeners) {
    const action = (request.work.jury === "board" && AGAINST_THE_BOARD[wanted]) || wanted;
    return (FOR_THE_BOARD.test(action) ? board : python).perform(action, request, listeners);
  },
};

/** @type {Record<string, Section>} */
const sections = Object.fromEntries(
  [...document.forms].map((form) => [
    form.dataset.name,
    new Section(form, library, stage, performer),
  ]),
);
/** @type {Record<string, DocumentBar>} */
const bars = Object.fromEntries(
  Object.entries(sections)
    .filter(([, section]) => section.isExercise)
    .map(([name, section]) => [name, new DocumentBar(section, library)]),
);
const scriptPage = new ScriptPage(sections.python, python, board);

function cancelWork() {
  for (const section of Object.values(sections)) section.dropQueue();
  if (!python.busy) return;
  python.end();
  notify("Cancelled. Your work has not changed.");
}

function stopEverything() {
  board.stop();
  // The page's Python is then only drawing the robot's last steps, and is left to finish.
  if (!scriptPage.stop()) cancelWork();
  stage.player.pauseAt(stage.player.now);
}

/**
 * Show the page that the address names, with the exercise that it may carry.
 * @param {boolean} first index.html comes with the boat's example drawn
 */
function followAddress(first) {
  const [, wanted, carried] = location.hash.match(/^#(\w+)(?:\?(.*))?$/) ?? [];
  const name = Object.hasOwn(sections, wanted) ? wanted : "boat";
  const section = sections[name];
  if (carried !== undefined && name === wanted && bars[name]) {
    bars[name].openLink(carried);
    history.replaceState(null, "", `#${name}`); // or a reload would open it again
  }
  document.body.dataset.page = name;
  document.title = `${section.form.ariaLabel} · gridbot`;
  for (const link of findAll("nav a")) {
    link.ariaCurrent = link.matches(`[href="#${name}"]`) ? "page" : null;
  }
  for (const other of Object.values(sections)) other.close();
  scrollTo(0, 0);
  if (name === "python") scriptPage.open();
  const { values, example } = section.work;
  const isExample = values.field === example.field && values.route === example.route;
  return section.open(first && name === "boat" && isExample);
}

function setUpBoardPage() {
  const section = sections.board;
  section.commands.connect = async () => (await board.connect()) && section.perform("board.greet");
  section.commands.disconnect = () => board.disconnect();
  board.onUnplugged = () => section.showVerdict({});
  const obstacle = whyNoBoard();
  find(".warning", section.form).textContent = obstacle;
  if (obstacle)
    for (const button of findAll("button", section.form)) button.toggleAttribute("disabled");
}

/**
 * Esc is also the way out of the editor, so there only Ctrl and a full stop does it.
 * @param {KeyboardEvent} event
 */
function isStopKey({ key, code, ctrlKey, metaKey, target }) {
  if (ctrlKey || metaKey) return key === "." || code === "Period" || key === "Escape";
  return key === "Escape" && !find("#editor").contains(/** @type {Node} */ (target));
}

async function keepForOffline() {
  if (!isSecureContext) return notify(whyNoBoard());
  try {
    await navigator.serviceWorker.register("service-worker.js");
    await navigator.serviceWorker.ready;
    find("#offline").textContent = "This browser has saved gridbot, so it now works offline too.";
  } catch {
    find("#offline").textContent = "This browser does not let gridbot be saved for use offline.";
  }
}

function showStorage() {
  find("#not-kept").textContent = library.trouble;
  document.body.classList.toggle("saving", !library.isSaved);
}

find("#not-started").remove();
find("#forms").inert = false;
python.onCancel = cancelWork;
find("#stop").onclick = sections.python.commands.stop = stopEverything;
addEventListener("keydown", (event) => isStopKey(event) && stopEverything(), { capture: true });
addEventListener("hashchange", () => followAddress(false));
addEventListener("beforeunload", (event) => {
  if (board.busy || !library.isSaved) event.preventDefault();
});
library.addEventListener("change", showStorage);
showStorage();
setUpBoardPage();
// The service worker waits, so that the files come from the browser's cache and not a second time.
followAddress(true).then(keepForOffline);
