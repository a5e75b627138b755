// One page of the app: a form, its work and its picture. The form's markup says what to do:
//
//   data-action="boat.plan"       a button, or a control once it has changed, performs that action
//   data-open="boat.open_file"    a button asks for a file, and performs that action on it
//   data-key="KeyW"               that key presses the button
//   data-do="undo"                a button does something that needs no Python
//   data-not-drawn                the picture does not depend on this control
//
// The actions NAME.view and NAME.point draw the picture, and take a click on it.

import { chooseFile, download, find, findAll, isTyping } from "./dom.js";
import { notify } from "./messages.js";
import { readValue, Work } from "./work.js";

/** @import { Stage } from "./stage.js" */
/** @import { Gesture, Listeners, Performer, Reply, Request, Values, View } from "./types.d.ts" */

const TYPING_PAUSE_MS = 350;

export class Section {
  form;
  work;
  /** What each data-do means. A page may add its own. @type {Record<string, () => unknown>} */
  commands = {
    undo: () => this.#alter(() => this.work.undo()),
    reset: () => this.#alter(() => this.work.replace({})),
    link: () => this.#copyLink(),
  };
  #stage;
  #performer;
  /** @type {View | undefined} */
  #view;
  #atEnd = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #edits = 0; // counts what the user has done, so that a late reply does not undo it
  #cancellations = 0;
  #typingTimer = 0;
  /** @type {{before: Values, latest?: Gesture}} */
  #drag = { before: {} };

  /**
   * @param {HTMLFormElement} form
   * @param {Stage} stage
   * @param {Performer} performer
   */
  constructor(form, stage, performer) {
    this.form = form;
    this.work = new Work(this.form);
    this.#stage = stage;
    this.#performer = performer;
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onclick = ({ target }) => this.#clicked(/** @type {HTMLElement} */ (target));
    this.form.oninput = ({ target }) => this.#typed(/** @type {HTMLInputElement} */ (target));
    this.form.onchange = ({ target }) => this.#chosen(/** @type {HTMLInputElement} */ (target));
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** @param {boolean} drawn whether the stage has this page's picture already */
  open(drawn) {
    this.form.hidden = false;
    this.#stage.onGesture = (gesture, continued) => this.#pointed(gesture, continued);
    if (this.#view) {
      this.#stage.show(this.#view);
      if (this.#atEnd) this.#stage.player.pauseAt(this.#view.story.end);
      return Promise.resolve();
    }
    if (!drawn) this.#stage.clear();
    return this.#enqueue(() => this.#redraw());
  }

  close() {
    this.form.hidden = true;
  }

  /** @param {URLSearchParams} carried */
  openLink(carried) {
    this.#edits++;
    this.#view = undefined;
    this.work.openLink(carried);
  }

  /**
   * Perform an action, after those that were asked for earlier.
   * @param {string} action
   * @param {Partial<Request>} details
   * @param {File} [file]
   */
  perform(action, details = {}, file = undefined) {
    clearTimeout(this.#typingTimer);
    return this.#enqueue(() => this.#perform(action, details, true, file));
  }

  /** @param {Values} changes that the user has chosen, as one step to undo */
  change(changes) {
    this.#alter(() => this.work.replace({ ...this.work.values, ...changes }));
  }

  /** Drop the actions that are waiting for their turn. */
  dropQueue() {
    this.#cancellations++;
  }

  /** @param {string} message an empty one takes the last away */
  showError(message) {
    const line = find(".error", this.form);
    line.textContent = message;
    if (message && !this.form.contains(document.activeElement)) {
      line.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {string} text */
  showSummary(text) {
    for (const line of findAll(".summary", this.form)) line.textContent = text;
  }

  /**
   * @param {View} view
   * @param {Reply["then"]} [then]
   */
  show(view, then) {
    this.#view = view;
    this.#atEnd = then === "end";
    this.showSummary(view.summary);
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
   * @param {string} action
   * @param {Partial<Request>} details
   * @param {boolean} undoable
   * @param {File} [file]
   */
  async #perform(action, details, undoable, file) {
    const edits = this.#edits;
    const request = { work: this.work.values, ...details };
    this.showError("");
    const reply = await this.#performer.perform(action, request, this.#listeners, file);
    this.showError(reply.error ?? "");
    if (reply.summary) this.showSummary(reply.summary);
    if (reply.notice) notify(reply.notice, { lasting: reply.notice.includes("\n") });
    if (reply.download) download(...reply.download);
    if (edits !== this.#edits) return;
    if (reply.changes) {
      if (undoable && this.#differs(reply.changes)) this.work.remember();
      this.work.change(reply.changes);
    }
    if (reply.view) this.show(reply.view, reply.then);
    else if (reply.changes) await this.#redraw(reply.then);
  }

  /** @param {Reply["then"]} [then] */
  async #redraw(then) {
    if (!this.form.matches("[data-linked]")) return; // Only exercises have pictures.
    const edits = this.#edits;
    const reply = await this.#performer.perform(`${this.form.dataset.name}.view`, {
      work: this.work.values,
    });
    if (edits !== this.#edits) return;
    this.showError(reply.error ?? "");
    if (reply.changes) this.work.change(reply.changes);
    if (reply.view) this.show(reply.view, then ?? reply.then);
    else if (!this.form.hidden) this.#stage.fade();
  }

  /** A run on a board sends its picture, and then the time in it that the robot has reached. */
  #listeners = /** @satisfies {Listeners} */ ({
    view: (/** @type {View} */ view) => this.show(view),
    time: (/** @type {number} */ time) => this.form.hidden || this.#stage.player.pauseAt(time),
  });

  /** @param {Values} changes */
  #differs(changes) {
    return Object.entries(changes).some(([name, value]) => this.work.values[name] !== value);
  }

  /** @param {() => void} change */
  #alter(change) {
    this.#edits++;
    change();
    this.#enqueue(() => this.#redraw());
  }

  /** @param {HTMLElement} target */
  async #clicked(target) {
    const button = target.closest("button");
    if (!button) return;
    const { action, open, do: command } = button.dataset;
    if (command) this.commands[command]();
    // A second click on a button that is still at work is a slip. Only moves are meant to repeat.
    if (action && (!button.ariaBusy || button.dataset.key)) {
      button.ariaBusy = "true";
      await this.perform(action, { value: button.value });
      button.ariaBusy = null;
    }
    const file = open && (await chooseFile());
    if (file) this.perform(open, { value: button.value }, file);
  }

  /** @param {HTMLInputElement} control */
  #typed(control) {
    if (!control.name) return;
    this.work.take(control.name, readValue(control));
    if ("notDrawn" in control.dataset) return;
    this.#edits++;
    clearTimeout(this.#typingTimer);
    if (control.dataset.action) return;
    const redraw = () => this.#enqueue(() => this.#redraw());
    if (control.matches("select, [type=radio], [type=checkbox]")) redraw();
    else this.#typingTimer = setTimeout(redraw, TYPING_PAUSE_MS);
  }

  /** @param {HTMLInputElement} control */
  #chosen(control) {
    if (control.dataset.action) this.perform(control.dataset.action);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (this.form.hidden || isTyping(event) || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "z") this.commands.undo();
    } else if (!event.repeat) {
      findAll("[data-key]", this.form)
        .find((button) => button.dataset.key === event.code)
        ?.click();
    }
  }

  /**
   * Every step of a drag starts from the work as it was before the drag. If Python is slower than
   * the hand, only the latest step counts.
   * @param {Gesture} gesture
   * @param {boolean} continued
   */
  #pointed(gesture, continued) {
    if (!continued) this.#drag = { before: {} };
    const drag = this.#drag;
    drag.latest = gesture;
    this.#enqueue(async () => {
      if (!continued) drag.before = this.work.values;
      if (!drag.latest) return;
      const details = { ...drag.latest, work: drag.before };
      drag.latest = undefined;
      await this.#perform(`${this.form.dataset.name}.point`, details, !continued);
    });
  }

  async #copyLink() {
    const link = this.work.link();
    if (!link) {
      this.showError("This is too long for a link. Save it as a file.");
      return;
    }
    try {
      await navigator.clipboard.writeText(link);
      notify("The link is copied. It opens this exercise, and runs nothing by itself.");
    } catch {
      notify(`Copy this link:\n${link}`, { lasting: true });
    }
  }
}
