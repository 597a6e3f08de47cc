import type { Clock } from "../system-time.ts";
import type { Timers } from "./timers.ts";

const COUNTDOWN_MS = 3000;

/** Holds a match in which everyone moves at once, so that nobody is ahead for seeing it first. */
export class Countdown {
  /** What the match is held before, while it is. Nobody can move meanwhile. */
  before: "start" | "recovery" | undefined;
  /** By the clock. A hold has no end until its count begins. */
  endsAt: number | undefined;

  readonly #clock: Clock;
  readonly #timers: Timers;
  readonly #onEnd: (heldMs: number) => void;
  #since = 0;

  constructor(clock: Clock, timers: Timers, onEnd: (heldMs: number) => void) {
    this.#clock = clock;
    this.#timers = timers;
    this.#onEnd = onEnd;
  }

  hold(before: "start" | "recovery"): void {
    this.before = before;
    this.#since = this.#clock.now();
  }

  count(): void {
    this.endsAt = this.#clock.now() + COUNTDOWN_MS;
    this.#timers.set("countdown", COUNTDOWN_MS, () => this.#end());
  }

  /** For a caller who must not wait for the timer, such as a tick that runs before it. */
  endIfDue(): void {
    if (this.#clock.now() >= (this.endsAt ?? Infinity)) this.#end();
  }

  cancel(): void {
    this.before = this.endsAt = undefined;
    this.#timers.cancel("countdown");
  }

  #end(): void {
    this.cancel();
    this.#onEnd(this.#clock.now() - this.#since);
  }
}
