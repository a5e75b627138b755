// Animates a drawing. scene.py lists the attributes through which it asks for that.

/** @import { Point, Story } from "./story.js" */

const LABEL_SIZE = 12; // of the axes' numbers, in the drawing's units
const SMALLEST_LABEL = 11; // on the screen, in pixels
const MOST_ENLARGED = 2;

/** @param {Point[]} points */
const polyline = (points) => (points.length ? `M${points.join("L")}` : "");

/**
 * @param {Point[]} tips where a beam ends at each second of one turn
 * @param {number} time
 * @returns {Point}
 */
function tipAt(tips, time) {
  const second = Math.floor(time);
  const index = ((second % tips.length) + tips.length) % tips.length;
  const [[x, y], [nextX, nextY]] = [tips[index], tips[(index + 1) % tips.length]];
  return [x + (nextX - x) * (time - second), y + (nextY - y) * (time - second)];
}

/**
 * @param {SVGElement} element
 * @param {boolean} shown
 */
function display(element, shown) {
  element.style.display = shown ? "inline" : "none";
}

export class Drawing {
  #svg;
  #story;
  /** @type {Map<string, [SVGElement, number][]>} */
  #found = new Map();

  /**
   * @param {SVGSVGElement} svg
   * @param {Story} story
   */
  constructor(svg, story) {
    this.#svg = svg;
    this.#story = story;
  }

  /** @param {number} time */
  show(time) {
    this.#drawBeams(time);
    this.#drawPieces(time);
    this.#drawValues(time);
    const thousandths = Number(time.toFixed(3)); // as the drawing gives its times
    for (const [element, from] of this.#marked("from")) display(element, thousandths >= from);
    for (const [element, until] of this.#marked("until")) display(element, time < until);
  }

  /**
   * Call `goTo` with the time under the pointer, while that is pressed on a timeline.
   * @param {(time: number) => void} goTo
   */
  followPointer(goTo) {
    for (const [element] of this.#marked("timeline")) {
      element.onpointerdown = element.onpointermove = (event) => {
        if (!event.buttons) return;
        event.preventDefault();
        element.setPointerCapture(event.pointerId);
        const { left, width } = element.getBoundingClientRect();
        goTo(((event.clientX - left) / width) * this.#story.data.end);
      };
    }
  }

  /** Keep the drawing readable at the size that it has been given. */
  fit() {
    this.#arrangePanels();
    const zoom = this.#svg.getScreenCTM()?.a || 1;
    const enlarged = Math.min(Math.max(SMALLEST_LABEL / (LABEL_SIZE * zoom), 1), MOST_ENLARGED);
    this.#svg.style.setProperty("--enlarged", String(enlarged));
  }

  /** Panels stand side by side, unless the style sheet has them stacked. */
  #arrangePanels() {
    const panels = this.#marked("panel");
    if (!panels.length) return;
    const width = this.#svg.width.baseVal.value / panels.length;
    const height = this.#svg.height.baseVal.value;
    const stacked = getComputedStyle(this.#svg).getPropertyValue("--panels") === "stacked";
    const [dx, dy] = stacked ? [0, height] : [width, 0];
    for (const [element, index] of panels) {
      element.setAttribute("transform", `translate(${dx * index} ${dy * index})`);
    }
    const last = panels.length - 1;
    const [wide, high] = [width + dx * last, height + dy * last];
    this.#svg.setAttribute("viewBox", `0 0 ${wide} ${high}`);
    this.#svg.style.aspectRatio = `${wide} / ${high}`;
  }

  /** @param {number} time */
  #drawBeams(time) {
    const { beams, glow } = this.#story.data;
    for (const [element, index] of this.#marked("beam")) {
      const [radar, ...tips] = beams[index];
      element.setAttribute("d", polyline([radar, tipAt(tips, time)]));
    }
    for (const [element, index] of this.#marked("glow")) {
      const [radar, ...tips] = beams[index];
      const behind = time - glow * tips.length;
      const points = [radar, tipAt(tips, behind)];
      for (let second = Math.ceil(behind); second < time; second++) {
        points.push(tipAt(tips, second));
      }
      element.setAttribute("d", polyline([...points, tipAt(tips, time)]));
    }
  }

  /** @param {number} time */
  #drawValues(time) {
    const { series } = this.#story.data;
    const index = this.#story.commandAt(time);
    for (const [element, n] of this.#marked("text")) element.textContent = series[n][index];
    for (const [element, n] of this.#marked("rotate")) {
      element.setAttribute("transform", `rotate(${series[n][index]})`);
    }
    for (const [element, pixels] of this.#marked("cursor")) {
      element.setAttribute("transform", `translate(${pixels * time} 0)`);
      display(element, true);
    }
  }

  /** @param {number} time */
  #drawPieces(time) {
    const story = this.#story;
    /** @type {(element: SVGElement, piece: number, at: number) => void} */
    const move = (element, piece, at) => {
      element.setAttribute("transform", `translate(${story.pixel(story.place(piece, at))})`);
    };
    for (const [element, piece] of this.#marked("piece")) move(element, piece, time);
    for (const [element, lead] of this.#marked("ahead")) {
      move(element, 0, Math.min(time, Number(element.dataset.stop)) + lead);
    }
    for (const [element, piece] of this.#marked("trail")) {
      const until = Number(element.dataset.trailUntil ?? time);
      const passed = story.track(piece, Math.min(time, until));
      element.setAttribute("d", polyline(passed.map((place) => story.pixel(place))));
    }
  }

  /**
   * The elements that have the attribute data-NAME, each with its number.
   * @param {string} name
   */
  #marked(name) {
    let found = this.#found.get(name);
    if (!found) {
      const elements = /** @type {NodeListOf<SVGElement>} */ (
        this.#svg.querySelectorAll(`[data-${name}]`)
      );
      found = [...elements].map((element) => [element, Number(element.dataset[name])]);
      this.#found.set(name, found);
    }
    return found;
  }
}
