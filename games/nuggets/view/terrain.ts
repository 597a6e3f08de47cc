import { Container, Mesh, MeshGeometry } from "pixi.js";
import { columnOf, rowOf, type Cell, type Grid } from "../rules/grid.ts";
import type { Window } from "./camera.ts";
import { TILE } from "./palette.ts";
import { paintTiles, tileOf } from "./tiles.ts";

/** The side of a chunk, in cells. */
const CHUNK = 32;
const TRIANGLES = [0, 1, 2, 0, 2, 3];

/** The ground, in chunks with a square for each cell. News only changes which tiles they show. */
export class Terrain {
  readonly layer = new Container({ isRenderGroup: true });
  readonly #chart: Grid;
  readonly #tiles = paintTiles();
  readonly #across: number;
  readonly #chunks: Mesh[] = [];
  readonly #stale = new Set<number>();

  constructor(chart: Grid) {
    this.#chart = chart;
    this.#across = Math.ceil(chart.cols / CHUNK);
    for (let index = 0; index < this.#across * Math.ceil(chart.rows / CHUNK); index++) {
      this.#chunks.push(this.layer.addChild(this.#meshOf(this.#cellsOf(index))));
      this.#stale.add(index);
    }
  }

  touch(cell: Cell): void {
    const [row, column] = [rowOf(this.#chart, cell), columnOf(this.#chart, cell)];
    // A wall shows its front unless another stands below it.
    for (const affected of [Math.max(0, row - 1), row]) {
      this.#stale.add(Math.floor(affected / CHUNK) * this.#across + Math.floor(column / CHUNK));
    }
  }

  show(window: Window): void {
    for (const [index, chunk] of this.#chunks.entries()) {
      const { left, top, right, bottom } = this.#boundsOf(index);
      chunk.visible =
        left < window.right && right > window.left && top < window.bottom && bottom > window.top;
      if (!chunk.visible || !this.#stale.delete(index)) continue;
      for (const [square, cell] of this.#cellsOf(index).entries()) {
        chunk.geometry.uvs.set(cornersOf(...tileOf(this.#chart, cell)), 8 * square);
      }
      chunk.geometry.getBuffer("aUV").update();
    }
  }

  /** Frees the texture, which the scene's own destruction leaves alone. */
  destroy(): void {
    this.#tiles.destroy(true);
  }

  #boundsOf(index: number): Window {
    const { rows, cols } = this.#chart;
    const [top, left] = [Math.floor(index / this.#across) * CHUNK, (index % this.#across) * CHUNK];
    return { left, top, right: Math.min(left + CHUNK, cols), bottom: Math.min(top + CHUNK, rows) };
  }

  #cellsOf(index: number): Cell[] {
    const { left, top, right, bottom } = this.#boundsOf(index);
    const cells: Cell[] = [];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) cells.push(row * this.#chart.cols + column);
    }
    return cells;
  }

  #meshOf(cells: Cell[]): Mesh {
    const positions = new Float32Array(8 * cells.length);
    const indices = new Uint32Array(6 * cells.length);
    for (const [square, cell] of cells.entries()) {
      const [x, y] = [columnOf(this.#chart, cell) * TILE, rowOf(this.#chart, cell) * TILE];
      positions.set(cornersOf(x, y, x + TILE, y + TILE), 8 * square);
      indices.set(
        TRIANGLES.map((corner) => 4 * square + corner),
        6 * square,
      );
    }
    const geometry = new MeshGeometry({
      positions,
      indices,
      uvs: new Float32Array(positions.length),
    });
    geometry.batchMode = "no-batch";
    return new Mesh({ geometry, texture: this.#tiles });
  }
}

function cornersOf(left: number, top: number, right: number, bottom: number): number[] {
  return [left, top, right, top, right, bottom, left, bottom];
}
