import { Container, Graphics } from "pixi.js";
import { columnOf, isSpot, PASSAGE, ROCK, ROOM, rowOf, UNKNOWN } from "../../rules/nuggets/grid.ts";
import type { Cell, Grid } from "../../rules/nuggets/grid.ts";
import type { Window } from "./camera.ts";
import * as palette from "./palette.ts";
import { TILE } from "./palette.ts";

/** The side of a chunk, in cells. */
const CHUNK = 16;
/** The side of a square of the paper, in cells. */
const SQUARE = 2;
const WALL_HEIGHT = 9;

/** The charted ground, in chunks that are drawn again only when they have news and are on screen. */
export class Terrain {
  readonly layer = new Container({ isRenderGroup: true });
  readonly #chart: Grid;
  readonly #across: number;
  readonly #chunks = new Map<number, Graphics>();
  readonly #stale = new Set<number>();

  constructor(chart: Grid) {
    this.#chart = chart;
    this.#across = Math.ceil(chart.cols / CHUNK);
    this.layer.addChild(drawPaper(chart));
  }

  touch(cell: Cell): void {
    const [row, column] = [rowOf(this.#chart, cell), columnOf(this.#chart, cell)];
    // A wall shows its front unless another stands below it.
    for (const affected of [Math.max(0, row - 1), row]) {
      this.#stale.add(Math.floor(affected / CHUNK) * this.#across + Math.floor(column / CHUNK));
    }
  }

  show(window: Window): void {
    for (const index of this.#stale) {
      if (!this.#isIn(window, index)) continue;
      this.#stale.delete(index);
      if (!this.#chunks.has(index)) this.#chunks.set(index, this.layer.addChild(new Graphics()));
      this.#draw(this.#chunks.get(index)!.clear(), index);
    }
    for (const [index, chunk] of this.#chunks) chunk.visible = this.#isIn(window, index);
  }

  #corner(index: number): [top: number, left: number] {
    return [Math.floor(index / this.#across) * CHUNK, (index % this.#across) * CHUNK];
  }

  #isIn(window: Window, index: number): boolean {
    const [top, left] = this.#corner(index);
    const across = left < window.right && left + CHUNK > window.left;
    return across && top < window.bottom && top + CHUNK > window.top;
  }

  #draw(chunk: Graphics, index: number): void {
    const chart = this.#chart;
    const [top, left] = this.#corner(index);
    for (let row = top; row < Math.min(top + CHUNK, chart.rows); row++) {
      for (let column = left; column < Math.min(left + CHUNK, chart.cols); column++) {
        drawCell(chunk, chart, row * chart.cols + column, column * TILE, row * TILE);
      }
    }
  }
}

function drawPaper({ rows, cols }: Grid): Graphics {
  const [width, height] = [cols * TILE, rows * TILE];
  const paper = new Graphics().rect(0, 0, width, height).fill(palette.UNCHARTED);
  for (let x = 0; x < width; x += SQUARE * TILE) paper.moveTo(x, 0).lineTo(x, height);
  for (let y = 0; y < height; y += SQUARE * TILE) paper.moveTo(0, y).lineTo(width, y);
  return paper.rect(0, 0, width, height).stroke({ color: palette.UNCHARTED_LINE, pixelLine: true });
}

function isWall(chart: Grid, cell: Cell): boolean {
  const code = chart.cells[cell] ?? UNKNOWN;
  return code !== UNKNOWN && code !== ROCK && !isSpot(chart, cell);
}

function drawCell(chunk: Graphics, chart: Grid, cell: Cell, x: number, y: number): void {
  const code = chart.cells[cell];
  // The same for a cell whenever it is drawn.
  const grain = Math.imul(cell ^ (cell >> 3) ^ 0x5bd1, 0x9e3779b1) >>> 20;
  if (code === ROOM) {
    chunk.rect(x, y, TILE, TILE).fill(palette.MORTAR);
    chunk
      .rect(x + 1, y + 1, TILE - 2, TILE - 2)
      .fill(palette.FLOORS[grain % palette.FLOORS.length]);
  } else if (code === PASSAGE) {
    chunk.rect(x, y, TILE, TILE).fill(palette.PASSAGE_FLOOR);
    chunk.rect(x + 3 + (grain % 11), y + 4 + (grain % 7), 7, 5);
    chunk.rect(x + 14 + (grain % 9), y + 18 + (grain % 5), 6, 5).fill(palette.PEBBLE);
  } else if (code === ROCK) {
    chunk.rect(x, y, TILE, TILE).fill(palette.ROCK_FACE);
  } else if (code !== UNKNOWN) {
    const height = isWall(chart, cell + chart.cols) ? TILE : TILE - WALL_HEIGHT;
    chunk.rect(x, y, TILE, TILE).fill(palette.WALL_FRONT);
    chunk.rect(x, y, TILE, height).fill(palette.WALL_JOINT);
    chunk.rect(x + 1, y + 1, TILE - 2, height - 2).fill(palette.WALL_TOP);
  }
}
