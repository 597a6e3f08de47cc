import { TICK_MS } from "../rules/contract.ts";

/** A seat earns one input a tick. It may save those of so long, so that a late burst can catch up. */
const BANKED_MS = 200;
/** Inputs that come early may wait for their turn, up to those of so long, */
const WAITING_MS = 100;
/** but a queue that has not emptied for this long is only delay. */
const PATIENCE_MS = 500;

/** How many of a seat's waiting inputs count. However many it sends, it gains no speed. */
export class InputBudget {
  #credit = 0;
  #ticksQueued = 0;
  readonly #tickMs: number;

  constructor(tickMs = TICK_MS) {
    this.#tickMs = tickMs;
  }

  /** Call it once a tick. The oldest `take` inputs count, and the `lapse` after them never will. */
  spend(waiting: number): { take: number; lapse: number } {
    const ticks = (ms: number): number => Math.round(ms / this.#tickMs);
    const credit = Math.min(this.#credit, ticks(BANKED_MS)) + 1;
    const take = Math.min(credit, waiting);
    const left = waiting - take;
    this.#credit = credit - take;
    this.#ticksQueued = left > 0 ? this.#ticksQueued + 1 : 0;
    if (left <= ticks(WAITING_MS) && this.#ticksQueued < ticks(PATIENCE_MS))
      return { take, lapse: 0 };
    this.#ticksQueued = 0;
    return { take, lapse: left };
  }
}
