import type { Point } from "../rules/cube.ts";

export interface Step {
  axis: keyof Point;
  by: 1 | -1;
}

/** The six letters, each with the face of the cube that it leads to. */
export const LETTERS: Record<string, Step> = {
  a: { axis: "x", by: -1 },
  d: { axis: "x", by: 1 },
  s: { axis: "y", by: -1 },
  w: { axis: "y", by: 1 },
  q: { axis: "z", by: -1 },
  e: { axis: "z", by: 1 },
};

/** Other keys that do what a letter does. The arrows follow the flat layers. */
export const ALIASES: Record<string, string | undefined> = {
  arrowleft: "a",
  arrowright: "d",
  arrowdown: "s",
  arrowup: "w",
  pagedown: "q",
  pageup: "e",
};
