import type { Grid } from "../rules/grid.ts";

/** In cells from the map's top left corner. */
export interface Point {
  x: number;
  y: number;
}

/** The cells on screen. `right` and `bottom` are just outside. */
export interface Window {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

// The side of a cell, in CSS pixels.
const SMALLEST = 1;
const SMALLEST_FOLLOWING = 22;
const LARGEST = 40;
/** A following camera shows about this many cells along the screen's shorter side. */
const CELLS_ACROSS = 22;
const MARGIN = 0.5;
/** The share of the screen beyond the map's edges, which keeps the focus clear of the controls. */
const OVERRUN = 0.24;
const EASE_MS = 110;

/** Shows the whole map, or follows a point at a size that can be read. */
export class Camera {
  readonly centre: Point = { x: 0, y: 0 };
  /** The side of a cell in CSS pixels; 0 until the first frame. */
  size = 0;
  width = 1;
  height = 1;
  readonly #map: Grid;

  constructor(map: Grid) {
    this.#map = map;
  }

  get window(): Window {
    const [across, down] = [this.width / this.size / 2, this.height / this.size / 2];
    const { x, y } = this.centre;
    return {
      left: Math.max(0, Math.floor(x - across)),
      top: Math.max(0, Math.floor(y - down)),
      right: Math.min(this.#map.cols, Math.ceil(x + across)),
      bottom: Math.min(this.#map.rows, Math.ceil(y + down)),
    };
  }

  /** Moves towards its aim, and says whether it has further to go. */
  advance(focus: Point, whole: boolean, deltaMs: number): boolean {
    const { width, height, centre } = this;
    const { rows, cols } = this.#map;
    const fitting = Math.min(width / (cols + 2 * MARGIN), height / (rows + 2 * MARGIN));
    const following = Math.max(SMALLEST_FOLLOWING, Math.min(width, height) / CELLS_ACROSS);
    const size = Math.min(LARGEST, Math.max(fitting, whole ? SMALLEST : following));
    const fits = size <= fitting;
    const x = fits ? cols / 2 : within(focus.x, cols, width / size);
    const y = fits ? rows / 2 : within(focus.y, rows, height / size);

    const pixelsOff = size * (Math.abs(x - centre.x) + Math.abs(y - centre.y));
    const arrived = this.size === 0 || (pixelsOff < 0.5 && Math.abs(size - this.size) < 0.02);
    const share = arrived ? 1 : 1 - Math.exp(-deltaMs / EASE_MS);
    centre.x += (x - centre.x) * share;
    centre.y += (y - centre.y) * share;
    this.size += (size - this.size) * share;
    return share < 1;
  }
}

/** The nearest centre to `wanted` that wastes little screen beyond the map's edges. */
function within(wanted: number, length: number, shown: number): number {
  const half = shown * (0.5 - OVERRUN);
  return 2 * half >= length ? length / 2 : Math.min(Math.max(wanted, half), length - half);
}
