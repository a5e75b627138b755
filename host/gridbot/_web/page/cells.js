// Pointing at the cells of the picture: by mouse, by finger or by keyboard.

import { find } from "./dom.js";

/** @import { Point } from "player/story.js" */
/** @import { Gesture, View } from "./types.d.ts" */

const SVG = "http://www.w3.org/2000/svg";
const HANDLE_RADIUS = 11;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** @param {Point} offset from a cell's middle */
function sideAt([east, north]) {
  if (Math.abs(east) > Math.abs(north)) return east > 0 ? "E" : "W";
  return north > 0 ? "N" : "S";
}

export class Cells {
  /** For each click, and each step of a drag. @type {(made: Gesture, continued: boolean) => void} */
  onGesture = () => {};
  #figure;
  #help = Object.assign(document.createElement("p"), { id: "cursor-help", ariaLive: "polite" });
  /** @type {View | undefined} */
  #view;
  /** @type {Gesture | undefined} */
  #pressed;
  #dragging = false;
  #moved = false;
  /** @type {{cell: Point, panel: number}} */
  #cursor = { cell: [0, 0], panel: 0 };
  #sideCrossed = "N"; // by the cursor's last move

  /** @param {HTMLElement} stage */
  constructor(stage) {
    const figure = find("figure", stage);
    this.#figure = figure;
    find("footer", stage).append(this.#help);
    figure.tabIndex = 0;
    figure.role = "application";
    figure.ariaLabel = "The picture. The arrow keys choose a cell, and Enter clicks it.";
    figure.onpointerdown = (event) => this.#press(event);
    figure.onpointermove = (event) => this.#drag(event);
    figure.onpointerup = () => {
      if (this.#dragging) this.#pressed = undefined;
      this.#dragging = false;
    };
    figure.onclick = (event) => this.#click(event);
    figure.onpointercancel = () => {
      this.#pressed = undefined;
    };
    figure.onkeydown = (event) => this.#key(event);
    // After a click the arrows go on stepping through the story. Tab brings the cursor.
    figure.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
    // A finger scrolls the page, unless it is on something that can be dragged.
    const holdPage = (/** @type {Event} */ event) => this.#dragging && event.preventDefault();
    figure.addEventListener("touchstart", holdPage, { passive: false });
  }

  /** @param {View} view whose drawing is now in the figure */
  load(view) {
    this.#view = view;
    for (const { cell, panel, draggable } of view.handles) {
      const ring = this.#ring(cell, panel, draggable ? "handle draggable" : "handle");
      ring.dataset.cell = JSON.stringify(cell);
    }
    this.#moveCursor(this.#cursor.cell, Math.min(this.#cursor.panel, this.#panels().length - 1));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const ring = /** @type {SVGElement} */ (event.target);
    if (event.button !== 0 || ring.matches("[data-timeline]")) return;
    this.#dragging = ring.matches(".draggable");
    this.#moved = false;
    this.#pressed = this.#clickAt(event);
    if (this.#dragging) {
      const start = JSON.parse(ring.dataset.cell ?? "");
      this.#pressed = { start, end: start, panel: this.#pressed?.panel ?? 0, side: "N" };
    }
    if (this.#pressed) this.#figure.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#pressed || !this.#dragging) return;
    const end = this.#within(this.#clickOn(this.#pressed.panel, event).start);
    if (String(end) === String(this.#pressed.end)) return;
    this.#pressed = { ...this.#pressed, end };
    this.onGesture(this.#pressed, this.#moved);
    this.#moved = true;
  }

  /**
   * Neither the second click of a double one counts, nor a press that slid to another cell.
   * @param {MouseEvent} event
   */
  #click(event) {
    const pressed = this.#pressed;
    this.#pressed = undefined;
    const stayed = pressed && String(this.#clickAt(event)?.start) === String(pressed.start);
    if (stayed && event.detail < 2) this.onGesture(pressed, false);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [{ cell, panel }, side] = [this.#cursor, this.#sideCrossed];
    if (!this.#view || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") this.onGesture({ start: cell, end: cell, panel, side }, false);
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    const end = this.#within([cell[0] + dx, cell[1] + dy]);
    const { low, high } = this.#view;
    if (dx && end[0] === cell[0] && this.#panels()[panel + dx]) {
      this.#moveCursor([dx > 0 ? low[0] : high[0], cell[1]], panel + dx);
      return;
    }
    const holds = this.#view.handles.some((at) => at.draggable && `${at.cell}` === `${cell}`);
    if (event.shiftKey && holds) this.onGesture({ start: cell, end, panel, side }, false);
    this.#sideCrossed = sideAt([-dx, -dy]);
    this.#moveCursor(end, panel);
  }

  /**
   * @param {Point} cell
   * @param {number} panel
   */
  #moveCursor(cell, panel) {
    this.#cursor = { cell: this.#within(cell), panel };
    this.#figure.querySelector(".cell-cursor")?.remove();
    this.#ring(this.#cursor.cell, panel, "cell-cursor");
    const place = this.#cursor.cell.join(" ");
    this.#help.textContent = `Cell ${place}. Arrows move, Enter clicks, and Shift drags a ring.`;
  }

  /**
   * @param {Point} cell
   * @param {number} panel
   * @param {string} kind
   */
  #ring([x, y], panel, kind) {
    const { origin, scale } = /** @type {View} */ (this.#view).story;
    const [left, top] = [origin[0] + x * scale, origin[1] - y * scale];
    const [mark, ring] = ["g", "circle"].map((name) => document.createElementNS(SVG, name));
    mark.setAttribute("transform", `translate(${left} ${top})`);
    mark.dataset.mark = "";
    ring.setAttribute("r", String(HANDLE_RADIUS));
    ring.setAttribute("class", kind);
    mark.append(ring);
    this.#panels()[panel].append(mark);
    return ring;
  }

  /**
   * The click that the pointer would make, or undefined if it is outside the picture's boards.
   * @param {MouseEvent} event
   */
  #clickAt(event) {
    if (!this.#view) return undefined;
    return this.#panels()
      .map((_, panel) => this.#clickOn(panel, event))
      .find(({ start }) => String(start) === String(this.#within(start)));
  }

  /**
   * @param {number} panel
   * @param {MouseEvent} event
   * @returns {Gesture}
   */
  #clickOn(panel, { clientX, clientY }) {
    const { origin, scale } = /** @type {View} */ (this.#view).story;
    const toDrawing = this.#panels()[panel].getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
    const [east, north] = [(x - origin[0]) / scale, (origin[1] - y) / scale];
    /** @type {Point} */
    const cell = [Math.round(east), Math.round(north)];
    return { start: cell, end: cell, panel, side: sideAt([east - cell[0], north - cell[1]]) };
  }

  /**
   * @param {Point} cell
   * @returns {Point}
   */
  #within([x, y]) {
    const { low, high } = /** @type {View} */ (this.#view);
    return [Math.min(Math.max(x, low[0]), high[0]), Math.min(Math.max(y, low[1]), high[1])];
  }

  #panels() {
    const panels = this.#figure.querySelectorAll("[data-panel]");
    const found = panels.length ? panels : this.#figure.querySelectorAll("svg");
    return /** @type {SVGGraphicsElement[]} */ ([...found]);
  }
}
