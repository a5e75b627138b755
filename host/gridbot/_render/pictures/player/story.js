// A story that Python has already judged, and where everything in it is at a given time.

/** @typedef {[number, number]} Point */

/**
 * What replay.py writes. scene.py describes the fields.
 * @typedef {object} StoryData
 * @property {string} caption
 * @property {string[]} captions
 * @property {{text: string, time: number}[]} remarks
 * @property {boolean} failed
 * @property {boolean} blames_command
 * @property {boolean} marks_finished
 * @property {string} heading
 * @property {string} unit
 * @property {number} end
 * @property {number} scale
 * @property {Point} origin the pixel of the cell 0 0
 * @property {number} begun
 * @property {number} restart
 * @property {number} glow
 * @property {{name: string, start: Point}[]} pieces
 * @property {Point[][]} beams
 * @property {string[][]} series
 * @property {[string, number, number, number, number, number, number][]} commands
 * @property {number[]} order
 */

const LONG_ROUTE = 400; // commands. The whole trail of a longer route would be a tangle.
const SHORT_TRAIL = 20;

export class Story {
  #commands;
  #begins;

  /** @param {StoryData} data */
  constructor(data) {
    this.data = data;
    this.total = data.order.length;
    this.#commands = data.commands.map(([text, ticks, piece, x, y, dx, dy]) => {
      return { text, ticks, piece, x, y, dx, dy };
    });
    this.#begins = new Float64Array(this.total + 1);
    for (let index = 0; index < this.total; index++) {
      // Rounded, or fractions of a tick would add up to a little more than the end.
      const end = this.#begins[index] + this.command(index).ticks;
      this.#begins[index + 1] = Math.round(end * 1000) / 1000;
    }
  }

  /** @param {number} index */
  command(index) {
    return this.#commands[this.data.order[index]];
  }

  /** @param {number} index */
  beginning(index) {
    return this.#begins[index];
  }

  /**
   * The index of the last command that has begun, or -1.
   * @param {number} time
   */
  commandAt(time) {
    let [low, high] = [-1, this.data.begun - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#begins[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * The index of the command that the listing marks, or -1.
   * @param {number} time
   */
  markedAt(time) {
    const index = this.commandAt(time);
    return this.data.marks_finished && time < this.#begins[index + 1] ? index - 1 : index;
  }

  /**
   * The time at which a command is first marked.
   * @param {number} index
   */
  timeOfMark(index) {
    return this.#begins[this.data.marks_finished ? index + 1 : index];
  }

  /**
   * A command's number within its own program, and that program's length.
   * @param {number} index
   */
  numberOf(index) {
    const { restart } = this.data;
    if (restart && index < restart) return { number: index + 1, outOf: restart };
    return { number: index + 1 - restart, outOf: this.total - restart };
  }

  /** @param {number} time */
  captionAt(time) {
    return this.data.captions[Math.floor(time)] ?? this.data.caption;
  }

  /**
   * The latest cells that a piece has passed, ending with the place where it is.
   * @param {number} piece
   * @param {number} time
   */
  track(piece, time) {
    const longest = this.total > LONG_ROUTE ? SHORT_TRAIL : this.total;
    /** @type {Point[]} */
    const places = [];
    for (let index = this.commandAt(time); index >= 0 && places.length <= longest; index--) {
      const { x, y, dx, dy, ticks, piece: mover } = this.command(index);
      if (mover !== piece) continue;
      const gone = Math.min(time - this.#begins[index], ticks);
      if (!places.length) places.push([x + dx * gone, y + dy * gone]);
      places.push([x, y]);
    }
    return places.length ? places.reverse() : [this.data.pieces[piece].start];
  }

  /**
   * @param {number} piece
   * @param {number} time
   */
  place(piece, time) {
    const places = this.track(piece, time);
    return places[places.length - 1];
  }

  /**
   * Where a cell is in the drawing.
   * @param {Point} cell
   * @returns {Point}
   */
  pixel([x, y]) {
    const [left, top] = this.data.origin;
    return [left + x * this.data.scale, top - y * this.data.scale];
  }
}
