import type { Point } from "./geometry.ts";
import { BODY_RADIUS, MAX_ENEMIES } from "./tuning.ts";

/** Two bodies that touch, or will once one has taken its step, are in neighbouring cells. */
const CELL = 2 * BODY_RADIUS + 4;
/** The grid wraps around, so that its size is not the map's. */
const SIDE = 64;

/** A spatial grid of the enemies, as a linked list for each cell. It is filled anew at each tick. */
export class Crowd {
  readonly #first = new Int16Array(SIDE * SIDE);
  readonly #next = new Int16Array(MAX_ENEMIES);
  /** What the last `findNear` found. */
  readonly found = new Int16Array(MAX_ENEMIES);

  fill(bodies: readonly Point[]): void {
    this.#first.fill(-1);
    for (let index = 0; index < bodies.length; index++) {
      const cell = cellOf(bodies[index].x, bodies[index].y);
      this.#next[index] = this.#first[cell];
      this.#first[cell] = index;
    }
  }

  /** Finds the indices of all who may touch a body at this place, and returns how many. */
  findNear(x: number, y: number): number {
    let count = 0;
    for (let down = -CELL; down <= CELL; down += CELL) {
      for (let across = -CELL; across <= CELL; across += CELL) {
        let index = this.#first[cellOf(x + across, y + down)];
        for (; index >= 0; index = this.#next[index]) this.found[count++] = index;
      }
    }
    return count;
  }
}

function cellOf(x: number, y: number): number {
  return (Math.floor(y / CELL) & (SIDE - 1)) * SIDE + (Math.floor(x / CELL) & (SIDE - 1));
}
