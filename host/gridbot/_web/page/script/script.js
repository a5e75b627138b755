// The Python page: its editor, and a run of its script in the sandbox, with either robot.
//
// A script can make the sandbox send anything. So what comes from there is shown only as text, and
// the robot's steps and the script's calls are checked by another Python.

import { stepBetween } from "../documents/history.js";
import { find, findAll } from "../dom.js";
import { openSandbox } from "../python/channel.js";
import { CAN_SUSPEND, Python } from "../python/python.js";
import { Files, isCode } from "./files.js";
import { Output } from "./output.js";

/** @import { Board } from "../board/board.js" */
/** @import { Section } from "../section.js" */
/** @import { Listeners, Performer, Reply, Values } from "../types.d.ts" */

export class ScriptPage {
  #section;
  #performer;
  #board;
  #files;
  #sandbox = new Python({ open: openSandbox, suspends: CAN_SUSPEND });
  #output = new Output(find("#output"), find("#keyboard"));
  #print = (/** @type {unknown} */ text) => this.#output.add(String(text));
  #opened = false;
  #running = false;
  #sandboxIsUsed = false;
  /** What the robot has done so far. @type {{track: unknown[], painted: unknown, value?: string}} */
  #done = { track: [], painted: [] };
  /** @type {Promise<void> | undefined} */
  #drawing;

  /**
   * @param {Section} section
   * @param {Performer} performer
   * @param {Board} board
   */
  constructor(section, performer, board) {
    this.#section = section;
    this.#performer = performer;
    this.#board = board;
    this.#files = new Files(section);
    section.commands.run = () => this.#run();
    section.commands.runOnBoard = () => this.#run(true);
    for (const list of findAll("#example-scripts, #example-worlds")) {
      list.onchange = () => this.#takeExample(/** @type {HTMLSelectElement} */ (list));
    }
    // A click on the picture changes the world only while its tools are in view.
    const tools = /** @type {HTMLDetailsElement} */ (find("#world-editor"));
    tools.ontoggle = () => {
      section.work.change({ editing: tools.open ? "on" : "" });
      if (tools.open) tools.scrollIntoView({ block: "nearest" });
    };
    section.work.addEventListener("change", (event) => {
      // The verdict was that on another script.
      if (/** @type {CustomEvent} */ (event).detail.some(isCode)) section.showVerdict({});
    });
    // One document's script never meets a worker that another's has run in.
    section.work.addEventListener("open", () => {
      if (this.#sandboxIsUsed) this.#renewSandbox();
      this.#output.clear();
    });
  }

  /** The editor and the sandbox cost time, so they wait until the page is first shown. */
  async open() {
    if (this.#opened) return;
    this.#opened = true;
    this.#sandbox.prepare("sandbox.prepare");
    await this.#files.loadEditor(() => this.#run());
  }

  /** End a script in the sandbox, whatever it is doing. False if none was running there. */
  stop() {
    const { busy } = this.#sandbox;
    if (busy) this.#renewSandbox();
    return busy;
  }

  /** @param {HTMLSelectElement} list */
  #takeExample(list) {
    const [{ label, value }, { work }] = [list.selectedOptions[0], this.#section];
    list.value = "";
    const example = JSON.parse(value);
    const own = example.script ? {} : { script: work.values.script, ...work.files };
    work.openNew(label, { ...own, ...example });
  }

  /** The next worker is started at once, to be ready in time. */
  #renewSandbox() {
    this.#sandboxIsUsed = false;
    this.#sandbox.end();
    this.#sandbox.prepare("sandbox.prepare");
  }

  async #run(onBoard = false) {
    if (this.#running) return;
    this.#setRunning(true);
    this.#output.clear();
    this.#section.showError("");
    this.#section.showVerdict({});
    this.#section.work.endStep();
    find("#light").hidden = true;
    const { doc, values: work } = this.#section.work;
    this.#done = { track: [], painted: [], value: onBoard ? "board" : "" };
    this.#drawing ??= this.#draw(work);
    const reply = await (onBoard
      ? this.#onBoard(work)
      : this.#inSandbox("sandbox.run", work, this.#watchers(work)));
    // Each picture comes with no verdict, so this waits for the last.
    if (reply.verdict) await this.#drawing;
    this.#setRunning(false);
    if (doc !== this.#section.work.doc) return;
    const changed = Object.keys(stepBetween(work, this.#section.work.values));
    if (reply.verdict && !changed.some((key) => isCode(key) || key === "world")) {
      const { summary, valid } = reply.verdict;
      this.#section.showVerdict({ summary: String(summary), valid: valid === true });
    }
    const failure = String(reply.error ?? reply.traceback ?? "");
    this.#output.end({
      failure,
      summary: String(reply.summary ?? (reply.cancelled ? "Stopped." : "")),
    });
    this.#files.goToLineIn(failure);
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.#running = running;
    for (const button of findAll("[data-do^=run], [data-do=stop]", this.#section.form)) {
      // A button that was disabled outright would lose the keyboard's focus.
      button.ariaDisabled = String(running !== (button.dataset.do === "stop"));
    }
  }

  /**
   * The board's worker asks for the script's next call, and gives the answer to the last.
   * @param {Values} work
   */
  async #onBoard(work) {
    /** @type {Reply | undefined} */
    let ending;
    let [isStarted, isAwaited, isOver] = [false, false, false];
    // Only while a call is awaited, so that a script cannot answer any other question.
    const pass = (/** @type {unknown} */ call) => {
      if (isAwaited && !isOver) this.#board.answer(call);
      isAwaited = false;
    };
    const passEnding = () => pass([ending?.traceback || ending?.error ? "failed" : "finished"]);
    const start = async () => {
      isStarted = true;
      ending = await this.#inSandbox("sandbox.drive", work, { call: pass });
      if (!ending.cancelled) passEnding();
      else if (!isOver) this.#board.stop();
    };
    const call = (/** @type {string} */ answer) => {
      isAwaited = true;
      if (!isStarted) start();
      else if (!ending) this.#sandbox.send("answer", answer);
      else if (!ending.cancelled) passEnding();
    };
    const listeners = { ...this.#watchers(work), call };
    const reply = await this.#board.perform("board_script.run", { work }, listeners);
    isOver = true;
    this.stop();
    return { traceback: ending?.traceback ?? ending?.error, ...reply };
  }

  /**
   * @param {string} action
   * @param {Values} work
   * @param {Listeners} listeners
   */
  async #inSandbox(action, work, listeners) {
    this.#sandboxIsUsed = true;
    const output = this.#print;
    const input = async () => {
      if (CAN_SUSPEND) return this.#sandbox.send("answer", await this.#output.read());
      output("\nThis browser cannot wait for input(). Chrome and Edge can.");
      this.stop();
    };
    const reply = await this.#sandbox.perform(action, { work }, { ...listeners, output, input });
    if (reply.spent || reply.error) this.#renewSandbox();
    return reply;
  }

  /**
   * What shows the robot's doings.
   * @param {Values} work
   * @returns {Listeners}
   */
  #watchers(work) {
    return {
      output: this.#print,
      light: (/** @type {unknown} */ on) => find("#light").toggleAttribute("hidden", !on),
      step: (/** @type {{step: unknown, kept: number}} */ { step, kept }) => {
        this.#done = { ...this.#done, track: [...this.#done.track, step].slice(-kept) };
        this.#drawing ??= this.#draw(work);
      },
      painted: (/** @type {unknown} */ painted) => {
        if (String(painted) === String(this.#done.painted)) return;
        this.#done = { ...this.#done, painted };
        this.#drawing ??= this.#draw(work);
      },
    };
  }

  /**
   * Bring the picture up to the track. Steps that come meanwhile are drawn together afterwards.
   * @param {Values} work
   */
  async #draw(work) {
    for (let done; done !== this.#done; ) {
      done = this.#done;
      const { view } = await this.#performer.perform("python.view", { work, ...done });
      const sameWorld = work.world === this.#section.work.values.world;
      if (view && sameWorld) this.#section.follow(view, Number(work.pace));
    }
    this.#drawing = undefined;
  }
}
