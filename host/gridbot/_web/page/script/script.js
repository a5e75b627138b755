// The Python page: its editor, and a run of its script in the sandbox or on the board.
//
// A script can make the sandbox send anything. So what comes from there is shown only as text, and
// the robot's steps are checked and drawn by the page's own Python.

import { find, findAll } from "../dom.js";
import { notify } from "../messages.js";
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
  /** @type {unknown[]} */
  #track = [];
  #drawing = false;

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
      section.work.change({ tool: tools.open ? "walls" : "" });
      if (tools.open) tools.scrollIntoView({ block: "nearest" });
    };
    section.work.change({ tool: "" });
    section.work.addEventListener("change", () => {
      if (this.#editor) this.#editor.text = section.work.values.script;
    });
  }

  /** The editor and the sandbox cost time, so they wait until the page is first shown. */
  async open() {
    if (this.#opened) return;
    this.#opened = true;
    this.#sandbox.prepare("sandbox.prepare");
    const { Editor } = await import("./editor.js");
    const { work, commands } = this.#section;
    this.#editor = new Editor(find("#editor"), work.values.script, {
      typed: (text) => work.take("script", text),
      run: commands.run,
    });
  }

  /** End a script in the sandbox, whatever it is doing. False if none was running there. */
  stop() {
    const { busy } = this.#sandbox;
    if (busy) this.#sandbox.end();
    return busy;
  }

  /** @param {HTMLSelectElement} list */
  #takeExample(list) {
    const example = JSON.parse(list.value);
    list.value = "";
    this.stop();
    this.#section.change(example);
  }

  /** @param {() => Promise<Reply>} script */
  async #run(script) {
    if (this.#running) return;
    this.#setRunning(true);
    this.#output.clear();
    this.#section.showError("");
    const reply = await script();
    this.#setRunning(false);
    const failure = String(reply.error ?? reply.traceback ?? "");
    this.#output.end({ failure, summary: String(reply.summary ?? (failure ? "" : "Stopped.")) });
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

  async #onBoard() {
    const request = { work: this.#section.work.values };
    const output = (/** @type {string} */ text) => this.#output.add(text);
    const reply = await this.#performer.perform("board.run_script", request, { output });
    if (reply.notice) notify(reply.notice, { lasting: true });
    return reply;
  }

  /** Each run has a worker of its own. The next is started at once, to be ready in time. */
  async #inSandbox() {
    const work = this.#section.work.values;
    const light = find("#light");
    light.hidden = true;
    this.#track = [];
    this.#draw(work);
    const listeners = /** @satisfies {Listeners} */ ({
      output: (/** @type {unknown} */ text) => this.#output.add(String(text)),
      light: (/** @type {unknown} */ on) => light.toggleAttribute("hidden", !on),
      step: (/** @type {{step: unknown, kept: number}} */ { step, kept }) => {
        this.#track = [...this.#track, step].slice(-kept);
        this.#draw(work);
      },
    });
    const reply = await this.#sandbox.perform("sandbox.run", { work }, listeners);
    this.#sandbox.end();
    this.#sandbox.prepare("sandbox.prepare");
    return reply;
  }

  /**
   * Bring the picture up to the track. Steps that come meanwhile are drawn together afterwards.
   * @param {Values} work
   */
  async #draw(work) {
    if (this.#drawing) return;
    this.#drawing = true;
    for (let track; track !== this.#track; ) {
      track = this.#track;
      const { view } = await this.#performer.perform("python.view", { work, track });
      const sameWorld = work.world === this.#section.work.values.world;
      if (view && sameWorld) this.#section.follow(view, Number(work.pace));
    }
    this.#drawing = false;
  }
}
