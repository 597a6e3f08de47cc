/** A seat earns one input a tick. It may save this many, so that a late burst can catch up. */
export const BANKED_INPUTS = 6;
/** Inputs that come early may wait for their turn, up to this many, */
const MAX_WAITING = 3;
/** but a queue that has not emptied for this long is only delay. */
const PATIENCE_TICKS = 15;

/** How many of a seat's waiting inputs count. However many it sends, it gains no speed. */
export class InputBudget {
  #credit = 0;
  #ticksQueued = 0;

  /** Call it once a tick. The oldest `take` inputs count, and the `lapse` after them never will. */
  spend(waiting: number): { take: number; lapse: number } {
    const credit = Math.min(this.#credit, BANKED_INPUTS) + 1;
    const take = Math.min(credit, waiting);
    const left = waiting - take;
    this.#credit = credit - take;
    this.#ticksQueued = left > 0 ? this.#ticksQueued + 1 : 0;
    if (left <= MAX_WAITING && this.#ticksQueued < PATIENCE_TICKS) return { take, lapse: 0 };
    this.#ticksQueued = 0;
    return { take, lapse: left };
  }
}
