import { distanceBetween, snap, type Point } from "./geometry.ts";
import { BODY_RADIUS, SQUEEZED_RADIUS } from "./tuning.ts";
import type { Walls } from "./walls.ts";

/** So fine that a body and the spot of its cell are never on two sides of a wall. */
export const SPOT_SPACING = 12;

/** The eight ways out of a cell: straight at even indices, and each opposite to the fourth next. */
const WAYS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
];
/** No step to a neighbour can touch a wall that is this far from both of its ends. */
const WIDE_OPEN = 15;
/** A body that passes this near to a wall's end slides round it. */
const GRAZING = SQUEEZED_RADIUS - 1;
const SPOTS_PER_STEP = 2000;
const [CLOSED, TIGHT, OPEN] = [0, 1, 2];

/**
 * Where bodies can walk, as a graph. Each cell of a grid has at most one spot, nudged away from the
 * walls within its cell, so that a passage is found however it lies to the grid.
 */
export class Floor {
  readonly size: number;
  readonly xs: Float32Array;
  readonly ys: Float32Array;
  /** For each spot, a bit for each way that a body can leave it by. */
  readonly links: Uint8Array;
  /** What each way adds to a spot's number. */
  readonly strides: readonly number[];
  /** The spots of the largest connected part, where everyone appears. */
  main = new Int32Array();

  readonly walls: Walls;

  readonly #columns: number;
  readonly #room: Uint8Array;

  /** It pauses often, since the largest map has 175,000 spots. */
  static *build(walls: Walls): Generator<void, Floor> {
    const floor = new Floor(walls);
    for (let first = 0; first < floor.size; first += SPOTS_PER_STEP) yield floor.#placeFrom(first);
    for (let first = 0; first < floor.size; first += SPOTS_PER_STEP) yield floor.#linkFrom(first);
    floor.main = floor.#largestPart();
    return floor;
  }

  private constructor(walls: Walls) {
    this.walls = walls;
    // A border of closed cells spares every look at a neighbour its check of bounds.
    const columns = (this.#columns = Math.ceil(walls.width / SPOT_SPACING) + 2);
    this.size = columns * (Math.ceil(walls.height / SPOT_SPACING) + 2);
    this.xs = new Float32Array(this.size);
    this.ys = new Float32Array(this.size);
    this.links = new Uint8Array(this.size);
    this.#room = new Uint8Array(this.size);
    this.strides = WAYS.map(([dx, dy]) => dx + dy * columns);
  }

  pointOf(spot: number): Point {
    return { x: this.xs[spot], y: this.ys[spot] };
  }

  /** The nearest spot that a body can walk straight to, or −1. */
  spotNear(body: Point): number {
    return this.cheapestAround(body, (spot) => distanceBetween(body, this.pointOf(spot)));
  }

  /** The spot of a body's cell if no wall is near it, or −1. */
  openSpotAt(body: Point): number {
    const spot = this.#cellOf(body);
    return this.#room[spot] === OPEN ? spot : -1;
  }

  /** Of the spots in and around a body's cell that it can walk straight to, the cheapest, or −1. */
  cheapestAround(body: Point, costOf: (spot: number) => number): number {
    const own = this.#cellOf(body);
    let best = this.links[own] === 0 ? -1 : own;
    let least = best < 0 ? Infinity : costOf(own);
    for (const stride of this.strides) {
      const spot = own + stride;
      const cost = this.links[spot] === 0 ? Infinity : costOf(spot);
      if (cost >= least || !this.walls.admits(body, this.pointOf(spot), GRAZING)) continue;
      best = spot;
      least = cost;
    }
    return best;
  }

  #cellOf({ x, y }: Point): number {
    return (Math.floor(y / SPOT_SPACING) + 1) * this.#columns + Math.floor(x / SPOT_SPACING) + 1;
  }

  #placeFrom(first: number): void {
    const end = Math.min(this.size, first + SPOTS_PER_STEP);
    for (let spot = first; spot < end; spot++) this.#place(spot);
  }

  #linkFrom(first: number): void {
    const end = Math.min(this.size, first + SPOTS_PER_STEP);
    for (let spot = first; spot < end; spot++) this.#link(spot);
  }

  #place(spot: number): void {
    const walls = this.walls;
    const x = ((spot % this.#columns) - 0.5) * SPOT_SPACING;
    const y = (Math.floor(spot / this.#columns) - 0.5) * SPOT_SPACING;
    if (x < 0 || y < 0 || x > walls.width || y > walls.height) return;
    const clearance = walls.clearance(x, y);
    // A nudge within the cell gains less than 8.5 units.
    if (clearance < BODY_RADIUS - 8.5) return;
    const point = { x, y };
    if (clearance < BODY_RADIUS && !walls.pushOut(point, BODY_RADIUS)) return;
    if (Math.max(Math.abs(point.x - x), Math.abs(point.y - y)) > SPOT_SPACING / 2) return;
    this.xs[spot] = snap(point.x);
    this.ys[spot] = snap(point.y);
    this.#room[spot] = clearance >= WIDE_OPEN ? OPEN : TIGHT;
  }

  #link(spot: number): void {
    const room = this.#room;
    if (room[spot] === CLOSED) return;
    for (let way = 0; way < 4; way++) {
      const other = spot + this.strides[way];
      if (room[other] === CLOSED) continue;
      const open =
        (room[spot] === OPEN && room[other] === OPEN) ||
        this.walls.admits(this.pointOf(spot), this.pointOf(other), SQUEEZED_RADIUS + 0.1);
      if (!open) continue;
      this.links[spot] |= 1 << way;
      this.links[other] |= 1 << (way + 4);
    }
  }

  #largestPart(): Int32Array<ArrayBuffer> {
    const seen = new Uint8Array(this.size);
    const order = new Int32Array(this.size);
    let [count, bestStart, bestEnd] = [0, 0, 0];
    for (let first = 0; first < this.size; first++) {
      if (seen[first] || this.links[first] === 0) continue;
      const start = count;
      seen[first] = 1;
      order[count++] = first;
      for (let next = start; next < count; next++) {
        for (let way = 0; way < 8; way++) {
          const other = order[next] + this.strides[way];
          if (!(this.links[order[next]] & (1 << way)) || seen[other]) continue;
          seen[other] = 1;
          order[count++] = other;
        }
      }
      if (count - start > bestEnd - bestStart) [bestStart, bestEnd] = [start, count];
    }
    return order.slice(bestStart, bestEnd);
  }
}
