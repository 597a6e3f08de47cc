import type { Playout } from "./playout.ts";

/** With each turn of the searching seat, a change of standing counts this much less. */
const DISCOUNT = 0.85;

/**
 * The standings of one playout, with later changes discounted: they owe more to the random moves in
 * between than to the move that is being tried. What follows the seat's last turn counts in full,
 * since that is where a round is scored.
 */
export class Foresight {
  readonly #playout: Playout;
  #last: number[] | undefined;
  /** For each seat, the part of its changes that does not count. */
  readonly #ignored: number[] = [];
  #weight = 1;

  constructor(playout: Playout) {
    this.#playout = playout;
  }

  /** Call it at each turn of the searching seat after the first. */
  noteTurn(): void {
    const [last, now] = [this.#last, this.#playout.standings()];
    this.#last = now;
    if (!last || !now) return;
    this.#weight *= DISCOUNT;
    now.forEach((standing, seat) => {
      this.#ignored[seat] =
        (this.#ignored[seat] ?? 0) + (1 - this.#weight) * (standing - last[seat]);
    });
  }

  standings(): number[] | undefined {
    return this.#playout
      .standings()
      ?.map((standing, seat) => standing - (this.#ignored[seat] ?? 0));
  }
}
