import { pathOf, type Cell, type Grid, type MoveKey } from "../rules/grid.ts";

/** Beyond this many unanswered keys the link has stalled, and more would arrive as a burst. */
const MAX_PENDING = 12;

/** Where the player will be once the server has taken the keys that are on their way. */
export class Prediction {
  readonly #chart: Grid;
  readonly #pending: MoveKey[] = [];
  /** Where the oldest pending key starts from. */
  #start: Cell = 0;

  constructor(chart: Grid) {
    this.#chart = chart;
  }

  /** It stops at the edge of the chart, and goes further as the chart grows. */
  place(confirmed: Cell): Cell {
    return this.#pending.length === 0 ? confirmed : this.#trail().at(-1)!;
  }

  /** False if the key should not be sent. */
  press(key: MoveKey, confirmed: Cell): boolean {
    if (this.#pending.length >= MAX_PENDING) return false;
    if (this.#pending.length === 0) this.#start = confirmed;
    this.#pending.push(key);
    return true;
  }

  /** The oldest key has its answer. `confirmed` may already include some of the later ones. */
  settle(confirmed: Cell): void {
    this.#start = this.#trail()[1];
    this.#pending.shift();
    // Off the trail, the key was refused or somebody has swapped places with the player.
    if (!this.#trail().includes(confirmed)) this.#start = confirmed;
  }

  #trail(): Cell[] {
    const trail = [this.#start];
    for (const key of this.#pending) {
      const from = trail.at(-1)!;
      trail.push(pathOf(this.#chart, from, key).at(-1) ?? from);
    }
    return trail;
  }
}
