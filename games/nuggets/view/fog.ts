import { BufferImageSource, Sprite, Texture } from "pixi.js";
import type { Cell, Grid } from "../rules/grid.ts";
import { allInSight } from "../rules/sight.ts";
import type { Point, Window } from "./camera.ts";
import { DARKNESS, LAMPLIGHT, TILE } from "./palette.ts";

// How much of the darkness covers the ground.
const REMEMBERED = 0.68;
const FAR_BUT_LIT = 0.3;
/** In cells. It is for looks alone: sight has no range. */
const LAMP_REACH = 14;
/** How much of the lamp's colour is added to the ground right under it. */
const GLOW = 0.2;
const GLOW_REACH = 7;
/** The light on a hidden cell amid lit ones, such as a lone pillar leaves. In full shade it is a blot. */
const HALF_SHADE = 0.6;
const FADE_MS = 140;
/** The texture grows in steps of this many cells, so that a moving camera seldom replaces it. */
const GROWTH = 32;

/** Red is the lowest byte. The colour is premultiplied, so the lamp's share adds light. */
function pixelOf(darkness: number, glow: number): number {
  const part = (shift: number): number =>
    ((DARKNESS >> shift) & 0xff) * darkness + ((LAMPLIGHT >> shift) & 0xff) * glow;
  return part(16) | (part(8) << 8) | (part(0) << 16) | ((255 * darkness) << 24);
}

const UNLIT = pixelOf(REMEMBERED, 0);

/** Darkens all that is out of sight. It is one pixel for each cell on screen, smoothly enlarged. */
export class Fog {
  readonly layer = new Sprite({ scale: TILE });
  readonly #chart: Grid;
  #inSight: Uint8Array;
  /** From 0 to 1, following `inSight`. */
  readonly #light: Float32Array;
  #pixels = new Uint32Array(0);

  constructor(chart: Grid) {
    this.#chart = chart;
    this.#inSight = new Uint8Array(chart.cells.length);
    this.#light = new Float32Array(chart.cells.length);
  }

  lookFrom(eye: Cell): void {
    const { cells } = this.#chart;
    this.#inSight = allInSight(this.#chart, eye).map(
      (mark, cell) => mark && Math.sign(cells[cell]),
    );
  }

  /** Says whether the light is still changing. */
  advance(window: Window, lamp: Point, deltaMs: number): boolean {
    const { left, top, right, bottom } = window;
    const { source } = this.#textureFor(right - left, bottom - top);
    const pixels = this.#pixels.fill(UNLIT);
    const step = deltaMs / FADE_MS;
    let changing = false;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const cell = row * this.#chart.cols + column;
        const gap = this.#lightDue(cell) - this.#light[cell];
        changing ||= Math.abs(gap) > step;
        const light = (this.#light[cell] += Math.max(-step, Math.min(step, gap)));
        if (light <= 0) continue;
        const distance = Math.hypot(column + 0.5 - lamp.x, row + 0.5 - lamp.y);
        const lit = FAR_BUT_LIT * Math.min(1, distance / LAMP_REACH);
        const glow = GLOW * light * Math.max(0, 1 - distance / GLOW_REACH);
        const at = (row - top) * source.width + column - left;
        pixels[at] = pixelOf(REMEMBERED + (lit - REMEMBERED) * light, glow);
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

  #lightDue(cell: Cell): number {
    const lit = this.#inSight;
    if (lit[cell]) return 1;
    const { cols } = this.#chart;
    const amidLight = (lit[cell - 1] && lit[cell + 1]) || (lit[cell - cols] && lit[cell + cols]);
    return amidLight ? HALF_SHADE : 0;
  }

  #textureFor(columns: number, rows: number): Texture {
    const { texture } = this.layer;
    if (this.#pixels.length > 0 && texture.width >= columns && texture.height >= rows)
      return texture;
    const [width, height] = [columns, rows].map((length) => GROWTH * Math.ceil(length / GROWTH));
    this.destroy();
    this.#pixels = new Uint32Array(width * height);
    const source = new BufferImageSource({
      resource: new Uint8Array(this.#pixels.buffer),
      format: "rgba8unorm",
      width,
      height,
      alphaMode: "premultiplied-alpha",
    });
    return (this.layer.texture = new Texture({ source }));
  }
}
