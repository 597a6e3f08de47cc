import { columnOf, NOWHERE, PASSAGE, ROCK, ROOM, rowOf, UNKNOWN } from "../rules/grid.ts";
import type { Cell, Grid } from "../rules/grid.ts";
import { h } from "roomwright/client";
import { FLOORS, PEBBLE, WALL_FRONT } from "./palette.ts";

/** Dull, so that the marks stand out. */
const COLORS: Record<number, number | undefined> = { [ROOM]: WALL_FRONT, [PASSAGE]: PEBBLE };
/** Browsers limit a canvas's sides, and a map may be one very long line. */
const MAX_SIDE = 4096;
/** A mark is about this share of the map's longer side, so that it shows at any scale. */
const MARK_SHARE = 1 / 36;

export type Mark = [cell: Cell, color: string];

/** A small picture of a whole map, with one pixel for each cell. */
export class Overview {
  readonly canvas: HTMLCanvasElement;
  readonly #map: Grid;
  readonly #image: ImageData;
  readonly #pixels: DataView;

  constructor(map: Grid) {
    this.#map = map;
    const [width, height] = [Math.min(map.cols, MAX_SIDE), Math.min(map.rows, MAX_SIDE)];
    this.canvas = Object.assign(h("canvas", "nuggets-overview"), { width, height });
    this.#image = new ImageData(width, height);
    this.#pixels = new DataView(this.#image.data.buffer);
  }

  /** Takes a cell from the map, for the next `draw`. */
  touch(cell: Cell): void {
    const { width, height } = this.#image;
    const [row, column] = [rowOf(this.#map, cell), columnOf(this.#map, cell)];
    if (row >= height || column >= width) return;
    const code = this.#map.cells[cell];
    const rgba = code === UNKNOWN || code === ROCK ? 0 : ((COLORS[code] ?? FLOORS[2]) << 8) | 0xff;
    this.#pixels.setUint32(4 * (row * width + column), rgba);
  }

  draw(marks: readonly Mark[] = []): void {
    const map = this.#map;
    // In memory, since a canvas this small costs more to hand to the GPU than to paint.
    const context = this.canvas.getContext("2d", { willReadFrequently: true })!;
    context.putImageData(this.#image, 0, 0);
    const reach = Math.round((Math.max(map.rows, map.cols) * MARK_SHARE) / 2);
    const side = 2 * reach + 1;
    for (const [cell, color] of marks) {
      if (cell === NOWHERE) continue;
      context.fillStyle = color;
      context.fillRect(columnOf(map, cell) - reach, rowOf(map, cell) - reach, side, side);
    }
  }
}
