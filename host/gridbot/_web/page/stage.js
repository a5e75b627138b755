// The picture and its player, which the pages take turns to use.

import { Player } from "player/player.js";
import { Cells } from "./cells.js";
import { embeddedJson, find } from "./dom.js";

/** @import { View } from "./types.d.ts" */

export class Stage {
  #root = find("#stage");
  #figure = find("figure", this.#root);
  #firstStory = embeddedJson("#first-story");
  player = new Player(this.#root, this.#firstStory);
  cells = new Cells(this.#root);

  /** @param {View} view */
  show(view) {
    this.#root.classList.remove("waiting", "stale");
    this.#root.classList.toggle("conceals", view.conceals);
    if (!this.#isFirstStory(view)) {
      find("h1", this.#root).textContent = view.title;
      // Both come from gridbot's own drawing code, which escapes all text.
      this.#figure.innerHTML = view.drawing;
      find("#legend").innerHTML = view.legend;
      this.player.load(view.story);
    }
    this.cells.load(view);
  }

  /** On a phone the picture may have been scrolled away. */
  reveal() {
    this.#figure.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} reason is all that is shown, until a page has its picture */
  clear(reason = "") {
    this.player.pauseAt(0);
    this.#root.classList.add("waiting");
    this.#root.dataset.reason = reason;
  }

  /** Fade a picture that has ceased to fit the work, and hide what is said about it. */
  fade() {
    this.player.pauseAt(this.player.now);
    this.#root.classList.add("stale");
  }

  /**
   * The example can be played while Python loads, and goes on when Python draws it once more.
   * @param {View} view
   */
  #isFirstStory(view) {
    const first = this.#firstStory;
    this.#firstStory = undefined;
    return first !== undefined && JSON.stringify(first) === JSON.stringify(view.story);
  }
}
