// What passes between the page and Python. actions/request.py has Python's side.

import type { Point, StoryData } from "player/story.js";

/** The values of a page's form, by the names of its controls. */
export type Values = Record<string, string>;

/** Changes to a document's values. Null takes one away. */
export type Step = Record<string, string | null>;

export interface Contents {
  page: string;
  name: string;
  values: Values;
  earlier?: Step[];
  later?: Step[];
}

/** A document, just as it is stored. Its values may include some that no control shows. */
export interface Doc extends Required<Contents> {
  id: string;
  revision: string;
  changed: number;
}

/** `cell` is the last that the board has named, and `isThere` whether the robot is still on it. */
export interface BoardState {
  name: "unplugged" | "idle" | "running" | "held" | "stopped" | "unknown";
  cell: string;
  isThere: boolean;
}

export interface Gesture {
  start: Point;
  end: Point;
  side: string;
  panel: number;
}

export interface Request extends Partial<Gesture> {
  work: Values;
  settings?: Values;
  value?: string;
  file?: File;
  track?: unknown[];
  painted?: unknown;
}

export interface Handle {
  cell: Point;
  panel: number;
  draggable: boolean;
}

export interface View {
  title: string;
  drawing: string;
  legend: string;
  story: StoryData;
  low: Point;
  high: Point;
  handles: Handle[];
  summary: string;
  valid: boolean | null;
  best: string;
  conceals: boolean;
}

export interface Reply {
  changes?: Values;
  document?: { name: string; values: Values };
  view?: View;
  then?: "play" | "end";
  summary?: string;
  traceback?: string;
  verdict?: { summary: unknown; valid: unknown };
  spent?: boolean;
  cancelled?: boolean;
  notice?: string;
  download?: [name: string, text: string];
  error?: string;
}

/** What to do with each event that an action may send while it is at work. */
export type Listeners = Record<string, (data: never) => void>;

/** Carries out an action: the page's own Python does, and so does a board. */
export interface Performer {
  perform(action: string, request: Request, listeners?: Listeners): Promise<Reply>;
}
