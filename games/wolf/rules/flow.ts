import { SPOT_SPACING, type Floor } from "./floor.ts";
import type { Point } from "./geometry.ts";

// 7 to 5 is close to √2 to 1, and small whole costs let a ring of buckets stand in for a heap.
const STRAIGHT = 5;
const DIAGONAL = 7;
const BUCKETS = 8;
const UNREACHED = 0x7fff_ffff;

/**
 * The way from every spot to the nearest of some goals: one search that all enemies share (Dial's
 * algorithm). It spreads only as far as it is asked, and always in the same order, so its answers
 * depend on the goals alone and not on what was asked before.
 */
export class FlowField {
  readonly #floor: Floor;
  readonly #costs: Int32Array;
  /** For each spot, the way by which the search came to it. */
  readonly #ways: Uint8Array;
  readonly #buckets: number[][] = Array.from({ length: BUCKETS }, () => []);
  #goals: readonly number[] = [];
  /** Every spot that costs less than this is settled. */
  #frontier = 0;
  #waiting = 0;

  constructor(floor: Floor) {
    this.#floor = floor;
    this.#costs = new Int32Array(floor.size).fill(UNREACHED);
    this.#ways = new Uint8Array(floor.size);
  }

  lead(goals: readonly number[]): void {
    if (goals.length === this.#goals.length && goals.every((goal, i) => goal === this.#goals[i])) {
      return;
    }
    this.#goals = [...goals];
    this.#costs.fill(UNREACHED);
    for (const goal of goals) this.#costs[goal] = 0;
    for (const bucket of this.#buckets) bucket.length = 0;
    this.#buckets[0].push(...goals);
    this.#frontier = 0;
    this.#waiting = goals.length;
  }

  /** The length of the walk from a spot to the nearest goal; Infinity if there is no way. */
  distanceFrom(spot: number): number {
    if (spot < 0) return Infinity;
    while (this.#costs[spot] >= this.#frontier && this.#waiting > 0) this.#spread();
    const cost = this.#costs[spot];
    return cost === UNREACHED ? Infinity : (cost * SPOT_SPACING) / STRAIGHT;
  }

  /**
   * The spot that a body should make for, or −1 if there is no way. Near a wall, what is the next
   * spot from its cell's may be out of its reach, so it takes the best one that is not.
   */
  nextFor(body: Point): number {
    const spot = this.#floor.openSpotAt(body);
    if (spot < 0) return this.#floor.cheapestAround(body, (other) => this.distanceFrom(other));
    if (this.distanceFrom(spot) === Infinity) return -1;
    return this.#costs[spot] === 0 ? spot : spot - this.#floor.strides[this.#ways[spot]];
  }

  #spread(): void {
    const { links, strides } = this.#floor;
    const costs = this.#costs;
    const cost = this.#frontier++;
    const bucket = this.#buckets[cost % BUCKETS];
    for (let spot; (spot = bucket.pop()) !== undefined; this.#waiting--) {
      if (costs[spot] !== cost) continue;
      for (let way = 0; way < 8; way++) {
        if (!(links[spot] & (1 << way))) continue;
        const other = spot + strides[way];
        const total = cost + (way & 1 ? DIAGONAL : STRAIGHT);
        if (total >= costs[other]) continue;
        costs[other] = total;
        this.#ways[other] = way;
        this.#buckets[total % BUCKETS].push(other);
        this.#waiting++;
      }
    }
  }
}
