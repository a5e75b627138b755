// The replay's player, for a saved .html file and for the app alike. It works on the markup of
// player.html, and decides no rule of any problem.

import { Drawing } from "./drawing.js";
import { Listing } from "./listing.js";
import { Story } from "./story.js";

/** @import { StoryData } from "./story.js" */

const RACING = 50; // above this speed the beams are hidden while it plays
const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 20, 50, 200, 1000, 5000, 20000, 100000];
const EDITING_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];
const LIST_KEYS = [" ", "ArrowUp", "ArrowDown"];

/** @param {number} value */
const rounded = (value) => Number(value.toFixed(3));

/** @param {number} value */
const grouped = (value) => value.toLocaleString("en");

/**
 * A time as people type it: 19.5, 19,5, 1 000 078 or 1,000,078. Anything else is NaN.
 * @param {string} typed
 */
function parseTime(typed) {
  const text = typed.replace(/\s/g, "");
  const decimalComma = /^\d*,\d*$/.test(text);
  return text ? Number(text.replaceAll(",", decimalComma ? "." : "")) : Number.NaN;
}

export class Player {
  #root;
  #story;
  #drawing;
  #listing;
  #timeBox;
  #slider;
  #speed;
  #typing = false; // the time box holds a time that has not been taken yet
  #playing = false;
  #nextFrame = 0;
  now = 0;

  /**
   * @param {HTMLElement} root holds the markup of player.html, with a drawing in its figure
   * @param {StoryData} data
   */
  constructor(root, data) {
    this.#root = root;
    this.#timeBox = /** @type {HTMLInputElement} */ (this.#part("#time"));
    this.#slider = /** @type {HTMLInputElement} */ (this.#part("#scrub"));
    this.#speed = /** @type {HTMLSelectElement} */ (this.#part("#speed"));
    this.#listing = new Listing(this.#part("#listing"), (index) => {
      this.pauseAt(this.#story.timeOfMark(index));
    });
    this.#story = new Story(data);
    this.#drawing = this.#findDrawing();
    this.#listen();
    this.#begin();
  }

  /**
   * Start afresh on another story, whose drawing is now in the figure.
   * @param {StoryData} data
   */
  load(data) {
    this.#story = new Story(data);
    this.#drawing = this.#findDrawing();
    this.#begin();
  }

  /** @param {number} [speed] one of the speed list's, in place of the one that is chosen */
  play(speed) {
    if (speed) this.#speed.value = String(speed);
    this.pauseAt(this.now === this.#story.data.end ? 0 : this.now);
    let last = performance.now();
    const frame = () => {
      // A tab that was hidden picks up where it was.
      const seconds = Math.min((performance.now() - last) / 1000, 0.25);
      const time = this.now + seconds * Number(this.#speed.value);
      last = performance.now();
      this.#playing = time < this.#story.data.end;
      this.#show(time);
      if (this.#playing) this.#nextFrame = requestAnimationFrame(frame);
    };
    frame();
  }

  /** @param {number} time */
  pauseAt(time) {
    this.#playing = this.#typing = false;
    cancelAnimationFrame(this.#nextFrame);
    this.#show(time);
  }

  #begin() {
    const { end, failed, blames_command, heading, unit, remarks } = this.#story.data;
    const { classList } = this.#root;
    classList.toggle("passed", !failed);
    classList.toggle("failed", failed);
    classList.toggle("blamed", failed && blames_command);
    classList.add("replaying");
    this.#part("#heading").textContent = heading;
    // Spaces group the digits, since a comma in the box beside this is a decimal one.
    this.#part("#end").textContent = `${grouped(rounded(end)).replaceAll(",", "\u202f")} ${unit}`;
    this.#slider.max = String(end);
    const speeds = SPEEDS.filter((speed) => speed <= Math.max(20, end / 5));
    this.#speed.replaceChildren(...speeds.map((s) => new Option(`${grouped(s)}×`, String(s))));
    this.#speed.value = end > 30 ? "5" : "2";
    this.#part("#remarks").replaceChildren(...remarks.map((remark) => this.#remark(remark)));
    this.#listing.load(this.#story);
    this.#drawing.fit();
    this.pauseAt(0);
  }

  /** @param {{text: string, time: number}} remark */
  #remark({ text, time }) {
    const [line, button] = [document.createElement("p"), document.createElement("button")];
    button.textContent = "Show me";
    button.onclick = () => this.pauseAt(time);
    line.append(`${text} `, button);
    return line;
  }

  /** @param {number} time */
  #show(time) {
    const story = this.#story;
    const now = Math.min(Math.max(time, 0), story.data.end);
    this.now = now;
    this.#drawing.show(now);
    this.#listing.mark(story.markedAt(now));
    this.#slider.value = String(now);
    this.#timeBox.value = this.#playing ? now.toFixed(1) : String(rounded(now));
    this.#say("#caption", story.captionAt(now));
    this.#say("#count", this.#count());
    this.#say("#play", this.#playing ? "Pause" : "Play");
    const places = story.data.pieces.map(({ name }, piece) => {
      const [x, y] = story.place(piece, now).map((value) => Number(value.toFixed(1)));
      return `${name} at ${x} ${y}`;
    });
    this.#say("#where", places.join(", "));
    this.#root.classList.toggle("ended", now === story.data.end);
    this.#root.classList.toggle("racing", this.#playing && Number(this.#speed.value) > RACING);
  }

  #count() {
    const story = this.#story;
    if (!story.total) return "none";
    const index = story.markedAt(this.now);
    const { number, outOf } = story.numberOf(index);
    const count = `${grouped(number)} of ${grouped(outOf)}`;
    if (outOf === story.total || index < 0) return count;
    return `${story.data.pieces[story.command(index).piece].name}: ${count}`;
  }

  #playOrPause() {
    if (this.#playing) this.pauseAt(this.now);
    else this.play();
  }

  /** @param {number} by */
  #step(by) {
    const ticks = rounded(this.now / Math.abs(by));
    const next = by > 0 ? Math.floor(ticks) + 1 : Math.ceil(ticks) - 1;
    this.pauseAt(rounded(next * Math.abs(by)));
  }

  #nextCommand() {
    const story = this.#story;
    this.pauseAt(story.total ? story.beginning(story.commandAt(this.now) + 1) : story.data.end);
  }

  #previousCommand() {
    this.pauseAt(this.#story.beginning(Math.max(this.#story.commandAt(this.now - 0.001), 0)));
  }

  /** @param {number} by */
  #changeSpeed(by) {
    const { selectedIndex, length } = this.#speed;
    this.#speed.selectedIndex = Math.min(Math.max(selectedIndex + by, 0), length - 1);
  }

  #takeTypedTime() {
    const time = parseTime(this.#timeBox.value);
    if (this.#typing) this.pauseAt(Number.isNaN(time) ? this.now : time);
  }

  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  #keys = {
    " ": () => this.#playOrPause(),
    ArrowLeft: (event) => this.#step(event.shiftKey ? -0.1 : -1),
    ArrowRight: (event) => this.#step(event.shiftKey ? 0.1 : 1),
    PageUp: () => this.#step(-1),
    PageDown: () => this.#step(1),
    ArrowUp: () => this.#previousCommand(),
    ArrowDown: () => this.#nextCommand(),
    Home: () => this.pauseAt(0),
    End: () => this.pauseAt(this.#story.data.end),
    "-": () => this.#changeSpeed(-1),
    "+": () => this.#changeSpeed(1),
    "=": () => this.#changeSpeed(1),
  };

  /**
   * A key is the player's unless it is meant for some other control of the page.
   * @param {KeyboardEvent} event
   */
  #isMine(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
    if (!Object.hasOwn(this.#keys, event.key) || !this.#slider.offsetWidth) return false;
    if (event.key === " " && target.closest("button, summary")) return false;
    if (target === this.#speed) return !LIST_KEYS.includes(event.key);
    if (this.#root.contains(target)) return !(this.#typing && EDITING_KEYS.includes(event.key));
    return !target.closest("input, select, textarea, dialog, [contenteditable]");
  }

  #listen() {
    document.addEventListener("keydown", (event) => {
      if (!this.#isMine(event)) return;
      event.preventDefault();
      this.#takeTypedTime();
      this.#timeBox.blur();
      this.#keys[event.key](event);
    });
    // A button that is clicked does not take the focus, so the space bar goes on meaning Play.
    this.#root.addEventListener("mousedown", (event) => {
      if (!(event.target instanceof HTMLButtonElement)) return;
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });

    this.#part("#play").onclick = () => this.#playOrPause();
    this.#part("#back").onclick = () => this.#step(-1);
    this.#part("#forward").onclick = () => this.#step(1);
    this.#part("#previous").onclick = () => this.#previousCommand();
    this.#part("#next").onclick = () => this.#nextCommand();
    this.#slider.oninput = () => this.pauseAt(Number(this.#slider.value));
    this.#timeBox.onfocus = () => {
      this.pauseAt(this.now);
      this.#timeBox.select();
    };
    this.#timeBox.oninput = () => {
      this.#typing = true;
    };
    this.#timeBox.onblur = () => this.#takeTypedTime();
    this.#timeBox.onkeydown = ({ key }) => {
      if (key === "Escape") this.pauseAt(this.now);
      if (key === "Enter" || key === "Escape") this.#timeBox.blur();
    };
    // This comes before the observers, which may not change a size that they observe.
    window.addEventListener("resize", () => this.#drawing.fit());
    new ResizeObserver(() => this.#drawing.fit()).observe(this.#part("figure"));
    new ResizeObserver(() => this.#listing.fit()).observe(this.#part("#listing"));
  }

  #findDrawing() {
    const svg = /** @type {SVGSVGElement} */ (this.#part("figure").querySelector("svg"));
    const drawing = new Drawing(svg, this.#story);
    drawing.followPointer((time) => this.pauseAt(time));
    return drawing;
  }

  /**
   * Text that has not changed is left alone, so that it can be selected while the story plays.
   * @param {string} selector
   * @param {string} text
   */
  #say(selector, text) {
    const element = this.#part(selector);
    if (element.textContent !== text) element.textContent = text;
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }
}
