import { BufferImageSource, Sprite, Texture } from "pixi.js";
import { NOWHERE, type Cell, type Grid } from "../../rules/nuggets/grid.ts";
import { look } from "../../rules/nuggets/sight.ts";
import type { Point, Window } from "./camera.ts";
import { DARKNESS, TILE } from "./palette.ts";

// How much of the darkness covers the ground.
const REMEMBERED = 0.76;
const FAR_BUT_LIT = 0.3;
/** In cells. It is for looks alone: sight has no range. */
const LAMP_REACH = 14;
const FADE_MS = 140;
/** The texture grows in steps of this many cells, so that a moving camera seldom replaces it. */
const GROWTH = 32;

/** Darkens all that is out of sight. It is one pixel for each cell on screen, smoothly enlarged. */
export class Fog {
  readonly layer = new Sprite({ tint: DARKNESS, scale: TILE });
  readonly #chart: Grid;
  readonly #inSight: Uint8Array;
  /** From 0 to 1, following `inSight`. */
  readonly #light: Float32Array;
  #pixels = new Uint8Array(0);

  constructor(chart: Grid) {
    this.#chart = chart;
    this.#inSight = new Uint8Array(chart.cells.length);
    this.#light = new Float32Array(chart.cells.length);
  }

  lookFrom(eye: Cell): void {
    this.#inSight.fill(0);
    if (eye === NOWHERE) return;
    const { cells } = this.#chart;
    look(this.#chart, eye, (cell) => (this.#inSight[cell] = Math.sign(cells[cell])));
  }

  /** Says whether the light is still changing. */
  advance(window: Window, lamp: Point, deltaMs: number): boolean {
    const { left, top, right, bottom } = window;
    const { source } = this.#textureFor(right - left, bottom - top);
    const pixels = this.#pixels.fill(255 * REMEMBERED);
    const step = deltaMs / FADE_MS;
    let changing = false;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const cell = row * this.#chart.cols + column;
        const gap = this.#inSight[cell] - this.#light[cell];
        changing ||= Math.abs(gap) > step;
        const light = (this.#light[cell] += Math.max(-step, Math.min(step, gap)));
        if (light <= 0) continue;
        const distance = Math.hypot(column + 0.5 - lamp.x, row + 0.5 - lamp.y);
        const lit = FAR_BUT_LIT * Math.min(1, distance / LAMP_REACH);
        const at = 4 * ((row - top) * source.width + column - left);
        pixels.fill(255 * (REMEMBERED + (lit - REMEMBERED) * light), at, at + 4);
      }
    }
    source.update();
    this.layer.position.set(left * TILE, top * TILE);
    return changing;
  }

  /** Frees the texture, which the scene's own destruction leaves alone. */
  destroy(): void {
    if (this.#pixels.length > 0) this.layer.texture.destroy(true);
  }

  #textureFor(columns: number, rows: number): Texture {
    const { texture } = this.layer;
    if (this.#pixels.length > 0 && texture.width >= columns && texture.height >= rows)
      return texture;
    const [width, height] = [columns, rows].map((length) => GROWTH * Math.ceil(length / GROWTH));
    this.destroy();
    const resource = (this.#pixels = new Uint8Array(4 * width * height));
    const source = new BufferImageSource({
      resource,
      width,
      height,
      alphaMode: "premultiplied-alpha",
    });
    return (this.layer.texture = new Texture({ source }));
  }
}
