// The Python page: its editor, and a run of its script in the sandbox or on the board.
//
// A script can make the sandbox send anything. So what comes from there is shown only as text, and
// the robot's steps are checked and drawn by the page's own Python.

import { find, findAll } from "../dom.js";
import { Python } from "../python/python.js";
import { openSandbox } from "../python/sandbox.js";
import { Output } from "./output.js";

/** @import { Section } from "../section.js" */
/** @import { Listeners, Performer, Reply, Values } from "../types.d.ts" */

const LINE_OF_THE_SCRIPT = /script\.py"?, line (\d+)/g;

export class ScriptPage {
  #section;
  #performer;
  #sandbox = new Python({ open: openSandbox });
  #output = new Output(find("#output"));
  /** @type {import("./editor.js").Editor | undefined} */
  #editor;
  #opened = false;
  #running = false;
  #sandboxIsUsed = false;
  /** What the robot has done so far. @type {{track: unknown[], painted: unknown}} */
  #done = { track: [], painted: [] };
  /** @type {Promise<void> | undefined} */
  #drawing;

  /**
   * @param {Section} section
   * @param {Performer} performer
   */
  constructor(section, performer) {
    this.#section = section;
    this.#performer = performer;
    section.commands.run = () => this.#run(() => this.#inSandbox());
    section.commands.runOnBoard = () => this.#run(() => this.#onBoard());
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
      if (this.#editor) this.#editor.text = section.work.values.script;
      // The verdict was that on another script.
      if (/** @type {CustomEvent} */ (event).detail.includes("script")) section.showVerdict({});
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
    const { Editor } = await import("./editor.js");
    const { work } = this.#section;
    this.#editor = new Editor(find("#editor"), work.values.script, {
      typed: (text) => work.type("script", text),
      run: () => this.#run(() => this.#inSandbox()),
      leave: () => find("#output").focus(),
    });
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
    work.openNew(label, { script: work.values.script, ...JSON.parse(value) });
  }

  /** The next worker is started at once, to be ready in time. */
  #renewSandbox() {
    this.#sandboxIsUsed = false;
    this.#sandbox.end();
    this.#sandbox.prepare("sandbox.prepare");
  }

  /** @param {() => Promise<Reply>} script */
  async #run(script) {
    if (this.#running) return;
    this.#setRunning(true);
    this.#output.clear();
    this.#section.showError("");
    this.#section.work.endStep();
    const { doc } = this.#section.work;
    const reply = await script();
    this.#setRunning(false);
    if (doc !== this.#section.work.doc) return;
    const failure = String(reply.error ?? reply.traceback ?? "");
    this.#output.end({
      failure,
      summary: String(reply.summary ?? (reply.cancelled ? "Stopped." : "")),
    });
    const last = [...failure.matchAll(LINE_OF_THE_SCRIPT)].at(-1);
    if (last) this.#editor?.goTo(Number(last[1]));
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.#running = running;
    for (const button of findAll("[data-do^=run], [data-do=stop]", this.#section.form)) {
      // A button that was disabled outright would lose the keyboard's focus.
      button.ariaDisabled = String(running !== (button.dataset.do === "stop"));
    }
  }

  #onBoard() {
    const request = { work: this.#section.work.values };
    const output = (/** @type {string} */ text) => this.#output.add(text);
    this.#section.hidePicture(
      "The board's robot is not in this world. The bar at the top says where it is.",
    );
    return this.#performer.perform("board.run_script", request, { output });
  }

  async #inSandbox() {
    this.#sandboxIsUsed = true;
    const work = this.#section.work.values;
    const light = find("#light");
    light.hidden = true;
    this.#done = { track: [], painted: [] };
    this.#section.showVerdict({});
    this.#drawing ??= this.#draw(work);
    const listeners = /** @satisfies {Listeners} */ ({
      output: (/** @type {unknown} */ text) => this.#output.add(String(text)),
      light: (/** @type {unknown} */ on) => light.toggleAttribute("hidden", !on),
      step: (/** @type {{step: unknown, kept: number}} */ { step, kept }) => {
        this.#done = { ...this.#done, track: [...this.#done.track, step].slice(-kept) };
        this.#drawing ??= this.#draw(work);
      },
      painted: (/** @type {unknown} */ painted) => {
        if (String(painted) === String(this.#done.painted)) return;
        this.#done = { ...this.#done, painted };
        this.#drawing ??= this.#draw(work);
      },
    });
    const reply = await this.#sandbox.perform("sandbox.run", { work }, listeners);
    if (reply.spent || reply.error) this.#renewSandbox();
    // Each picture comes with no verdict, so this waits for the last.
    if (reply.verdict) await this.#drawing;
    const { script, world } = this.#section.work.values;
    if (reply.verdict && script === work.script && world === work.world) {
      const { summary, valid } = reply.verdict;
      this.#section.showVerdict({ summary: String(summary), valid: valid === true });
    }
    return reply;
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
