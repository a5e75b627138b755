// One page of the app: a form, its work and its picture. The form's markup says what to do:
//
//   data-action="boat.plan"       a button, or a control once it has changed, performs that action
//   data-open="boat.open_file"    a button asks for a file, and performs that action on it
//   data-key="KeyW"               that key presses the button
//   data-enter="chips.answer"     Enter in a box performs that action
//   data-do="undo"                a button does something that needs no Python
//   data-not-drawn                the picture does not depend on this control
//
// The action NAME.view derives all that is shown from the work, and NAME.point takes a click on the
// picture. Any change to the work takes the verdict away until it has been derived again.

import { readValue, shortened, Work } from "./documents/work.js";
import { chooseFile, download, find, findAll, isTyping } from "./dom.js";
import { notify } from "./messages.js";

/** @import { Library } from "./documents/library.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Doc, Gesture, Performer, Reply, Request, Values, View } from "./types.d.ts" */

const TYPING_PAUSE_MS = 350;

export class Section {
  form;
  work;
  isExercise; // Only then is its picture derived from its work.
  /** What each data-do means. @type {Record<string, (button: HTMLButtonElement) => unknown>} */
  commands = { clear: (button) => this.#clear(button) };
  #stage;
  #performer;
  /** What is on show. It is undefined while that has yet to be derived. @type {View | undefined} */
  #view;
  /** The document whose run on a board is on show, which typing leaves there. @type {Doc | undefined} */
  #following;
  #atEnd = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #edits = 0; // counts the changes that alter the picture, so that no late one is shown
  #cancellations = 0;
  #isResizing = false; // until its action, a box keeps what was typed and not the document's size
  #typing = false;
  #typingTimer = 0;
  /** @type {Reply["then"]} what the player does with the next picture */
  #then;
  /** @type {{before: Values, latest?: Gesture, history?: unknown}} */
  #drag = { before: {} };

  /**
   * @param {HTMLFormElement} form
   * @param {Library} library
   * @param {Stage} stage
   * @param {Performer} performer
   */
  constructor(form, library, stage, performer) {
    this.form = form;
    this.isExercise = "linked" in form.dataset;
    this.work = new Work(form, library);
    this.#stage = stage;
    this.#performer = performer;
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onclick = ({ target }) => this.#clicked(/** @type {HTMLElement} */ (target));
    this.form.oninput = ({ target }) => this.#typed(/** @type {HTMLInputElement} */ (target));
    this.form.onchange = ({ target }) => this.#chosen(/** @type {HTMLInputElement} */ (target));
    document.addEventListener("keydown", (event) => this.#key(event));
    this.work.addEventListener("change", (event) => {
      const names = /** @type {CustomEvent<string[]>} */ (event).detail;
      if (names.some((name) => !this.work.is(name, "notDrawn"))) this.#outdate();
    });
    this.work.addEventListener("open", () => {
      this.#following = undefined;
      this.#outdate();
    });
  }

  /** @param {boolean} drawn whether the stage has this page's picture already */
  open(drawn) {
    this.form.hidden = false;
    this.#stage.cells.onGesture = (gesture, continued) => this.#pointed(gesture, continued);
    if (this.#view) {
      this.show(this.#view, this.#atEnd ? "end" : undefined);
      return Promise.resolve();
    }
    if (!drawn) this.#stage.clear();
    return this.#drawNext();
  }

  close() {
    this.form.hidden = true;
  }

  /**
   * Perform an action on the open document, after those that were asked for earlier.
   * @param {string} action
   * @param {Partial<Request>} details
   */
  perform(action, details = {}) {
    const { doc } = this.work;
    this.work.endStep();
    if (this.#typingTimer) this.#drawNext();
    return this.#enqueue(() => this.#perform(doc, action, details));
  }

  /** Drop the actions that are waiting for their turn. */
  dropQueue() {
    this.#cancellations++;
  }

  /** @param {string} message an empty one takes the last away */
  showError(message) {
    const line = find(".error", this.form);
    line.textContent = message;
    if (message && !document.activeElement?.matches("textarea, input")) {
      line.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Partial<Pick<View, "summary" | "valid" | "best">>} verdict */
  showVerdict({ summary = "", valid = null, best = "" }) {
    const line = find(".summary", this.form);
    line.textContent = summary;
    line.dataset.valid = String(valid);
    for (const box of findAll(".best pre", this.form)) box.textContent = shortened(best);
  }

  /**
   * @param {View} view
   * @param {Reply["then"]} [then]
   */
  show(view, then) {
    this.#view = view;
    this.#atEnd = then === "end";
    this.showVerdict(view);
    if (this.form.hidden) return;
    this.#stage.show(view);
    if (then === "end") this.#stage.player.pauseAt(view.story.end);
    if (then === "play") {
      this.#stage.reveal();
      this.#stage.player.play();
    }
  }

  /**
   * Show a story that has grown, and play on to its new end.
   * @param {View} view
   * @param {number} speed
   */
  follow(view, speed) {
    const { player } = this.#stage;
    const { now } = player;
    this.show(view, "end");
    if (this.form.hidden || !view.story.end) return;
    // The picture is never more than a second behind.
    player.pauseAt(Math.min(Math.max(now, view.story.end - speed), view.story.end - 0.001));
    player.play(speed);
  }

  #dropView() {
    this.#view = undefined;
    this.showVerdict({});
  }

  /** What is shown has ceased to fit the work. */
  #outdate() {
    if (!this.isExercise) return;
    this.#edits++;
    if (this.#following) return;
    this.#dropView();
    if (this.form.hidden) return;
    this.#stage.fade();
    clearTimeout(this.#typingTimer);
    if (this.#typing) this.#typingTimer = setTimeout(() => this.#drawNext(), TYPING_PAUSE_MS);
    else this.#drawNext();
  }

  #drawNext() {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = 0;
    return this.#enqueue(() => this.#redraw());
  }

  /** @param {() => Promise<void>} job */
  #enqueue(job) {
    const cancellations = this.#cancellations;
    /** @type {Promise<unknown>} */
    const queue = this.#queue
      .then(() => (cancellations === this.#cancellations ? job() : undefined))
      .catch((error) => this.showError(`Something went wrong in gridbot: ${error}`))
      .then(() => this.form.classList.toggle("working", queue !== this.#queue));
    this.#queue = queue;
    this.form.classList.add("working");
    return queue;
  }

  /**
   * @param {Doc} doc
   * @param {string} action
   * @param {Partial<Request>} details
   * @param {boolean} [continued] whether Undo takes this back together with the last change
   */
  async #perform(doc, action, details, continued = false) {
    if (doc !== this.work.doc) return;
    const [edits, { values }] = [this.#edits, this.work];
    this.#isResizing = false;
    this.showError("");
    const request = { work: values, ...details };
    const reply = await this.#performer.perform(action, request, this.#listenersFor(doc));
    const isCurrent = doc === this.work.doc && (this.#following || edits === this.#edits);
    if (this.#following && !reply.view) {
      this.#dropView();
      if (!this.form.hidden) this.#stage.clear("The board did not report the end.");
    }
    this.#following = undefined;
    this.showError(reply.error ?? "");
    if (reply.summary) {
      this.showVerdict(reply);
      find(".summary", this.form).scrollIntoView({ block: "nearest" });
    }
    if (reply.notice) notify(reply.notice, { lasting: reply.notice.includes("\n") });
    if (reply.download) download(...reply.download);
    if (reply.document) this.work.openNew(reply.document.name, reply.document.values);
    if (reply.changes) this.#take(reply.changes, values, doc, continued);
    if (reply.view && isCurrent) this.show(reply.view, reply.then);
    else if (!reply.view && !this.#view) this.#then = reply.then;
    // The Board page's form is narrower beside a picture, which moves the button that was pressed.
    if (!this.isExercise && reply.view)
      document.activeElement?.scrollIntoView({ block: "nearest" });
  }

  /**
   * An action's changes are dropped if the user has changed the same values since it began.
   * @param {Values} changes
   * @param {Values} basis the values that the action began with
   * @param {Doc} doc
   * @param {boolean} [continued]
   */
  #take(changes, basis, doc, continued) {
    const now = doc === this.work.doc ? this.work.values : { ...basis, ...doc.values };
    if (Object.keys(changes).every((name) => now[name] === basis[name])) {
      this.work.change(changes, { doc, continued });
    }
  }

  async #redraw() {
    if (this.#view || !this.isExercise) return;
    const [edits, { values, doc, page }] = [this.#edits, this.work];
    const reply = await this.#performer.perform(`${page}.view`, { work: values });
    if (edits !== this.#edits) return;
    this.showError(reply.error ?? "");
    if (reply.changes && !this.#isResizing) this.#take(reply.changes, values, doc);
    if (reply.view) this.show(reply.view, this.#then ?? reply.then);
    this.#then = undefined;
  }

  /**
   * A run on a board sends its picture, and then the time in it that the robot has reached.
   * @param {Doc} doc
   */
  #listenersFor(doc) {
    return {
      view: (/** @type {View} */ view) => {
        if (doc !== this.work.doc) return;
        this.#following = doc;
        this.show(view);
      },
      time: (/** @type {number} */ time) => {
        if (this.#following && !this.form.hidden) this.#stage.player.pauseAt(time);
      },
    };
  }

  /**
   * Empty the box that the button names, but for what its data-keep matches, and take up its tool.
   * @param {HTMLButtonElement} button
   */
  #clear({ value: name, dataset: { keep, takes = name } }) {
    const kept = (keep && this.work.values[name].match(new RegExp(keep, "im"))?.[0]) ?? "";
    this.work.change({ [name]: kept + this.work.blank[name], tool: takes });
  }

  /** @param {HTMLElement} target */
  async #clicked(target) {
    const button = target.closest("button");
    if (!button) return;
    const { action, open, do: command } = button.dataset;
    if (command) this.commands[command](button);
    // A second click on a button that is still at work is a slip. Only moves are meant to repeat.
    if (action && (!button.ariaBusy || button.dataset.key)) {
      button.ariaBusy = "true";
      await this.perform(action, { value: button.value });
      button.ariaBusy = null;
    }
    const file = open && (await chooseFile());
    if (file) this.perform(open, { value: button.value, file });
  }

  /** @param {HTMLInputElement} control */
  #typed(control) {
    if (!control.name) return;
    this.#isResizing ||= control.matches("[type=number][data-action]");
    this.#typing = !control.matches("select, [type=radio], [type=checkbox]");
    this.work.type(control.name, readValue(control));
    this.#typing = false;
  }

  /** @param {HTMLInputElement} control */
  #chosen(control) {
    if (control.dataset.action) this.perform(control.dataset.action);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (this.form.hidden || event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
    const { enter } = /** @type {HTMLElement} */ (event.target).dataset;
    if (enter && event.key === "Enter") this.perform(enter);
    if (isTyping(event)) return;
    findAll("[data-key]", this.form)
      .find((button) => button.dataset.key === event.code)
      ?.click();
  }

  /**
   * Every step of a drag starts from the work as it was before the drag. If Python is slower than
   * the hand, only the latest step counts.
   * @param {Gesture} gesture
   * @param {boolean} continued
   */
  #pointed(gesture, continued) {
    if (!this.isExercise) return;
    if (!continued) this.#drag = { before: {} };
    const [drag, { doc, page }] = [this.#drag, this.work];
    drag.latest = gesture;
    this.#enqueue(async () => {
      if (!continued) [drag.before, drag.history] = [this.work.values, doc.earlier];
      if (!drag.latest) return;
      const details = { ...drag.latest, work: drag.before };
      drag.latest = undefined;
      await this.#perform(doc, `${page}.point`, details, doc.earlier !== drag.history);
    });
  }
}
