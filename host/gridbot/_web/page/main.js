// Puts the app together: the pages, who performs their actions, the address, and Stop.

import { Board, whyNoBoard } from "./board/board.js";
import { find, findAll } from "./dom.js";
import { notify } from "./messages.js";
import { keepForOffline } from "./offline.js";
import { Python } from "./python/python.js";
import { ScriptPage } from "./script/script.js";
import { Section } from "./section.js";
import { Stage } from "./stage.js";

/** @import { Performer } from "./types.d.ts" */

/** In a game whose jury is the board, it takes these actions. @type {Record<string, string>} */
const AGAINST_THE_BOARD = { "chips.move": "board.move_chip", "chips.answer": "board.answer_chips" };

const stage = new Stage();
const python = new Python();
const board = new Board(() => sections.board.work.values);

/** @type {Performer} */
const performer = {
  perform(wanted, request, ...rest) {
    const action = (request.work.jury === "board" && AGAINST_THE_BOARD[wanted]) || wanted;
    return (/^(board|firmware)\./.test(action) ? board : python).perform(action, request, ...rest);
  },
};

/** @type {Record<string, Section>} */
const sections = Object.fromEntries(
  [...document.forms].map((form) => [form.dataset.name, new Section(form, stage, performer)]),
);
const scriptPage = new ScriptPage(sections.python, performer);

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
  if (carried && name === wanted && section.form.dataset.linked) {
    section.openLink(new URLSearchParams(carried));
    history.replaceState(null, "", `#${name}`); // or a reload would open it over the work since
    notify("This exercise came from the link. Undo brings back your own work.");
  }
  document.body.dataset.page = name;
  document.title = `${section.form.ariaLabel} · gridbot`;
  for (const link of findAll("nav a")) {
    link.ariaCurrent = link.matches(`[href="#${name}"]`) ? "page" : null;
  }
  for (const other of Object.values(sections)) other.close();
  scrollTo(0, 0);
  if (name === "python") scriptPage.open();
  return section.open(first && name === "boat" && section.work.isExample);
}

function setUpBoardPage() {
  const section = sections.board;
  section.commands.connect = async () => (await board.connect()) && section.perform("board.greet");
  section.commands.disconnect = () => {
    section.showSummary("");
    section.showError("");
    return board.disconnect();
  };
  section.work.change({ force: "" }); // The checks are skipped for one visit only.
  const obstacle = whyNoBoard();
  find(".warning", section.form).textContent = obstacle;
  if (obstacle)
    for (const button of findAll("button", section.form)) button.toggleAttribute("disabled");
}

find("#not-started").remove();
python.onCancel = cancelWork;
find("#stop").onclick = sections.python.commands.stop = stopEverything;
addEventListener("keydown", ({ key }) => key === "Escape" && stopEverything(), { capture: true });
addEventListener("hashchange", () => followAddress(false));
setUpBoardPage();
// The service worker waits, so that the files come from the browser's cache and not a second time.
followAddress(true).then(keepForOffline);
