/** Time that was used this long ago counts about a third. */
const MEMORY_MS = 60_000;

/** How much of its thread a match has been using of late. */
export class Usage {
  /** How long its last tick took. */
  tickMs = 0;
  #ms = 0;
  #at = 0;

  /** Both times are by the clock. */
  add(began: number, now: number): void {
    this.#ms = this.#faded(now) + now - began;
    this.#at = now;
  }

  /** 1 for all of the thread, over about the last minute. */
  share(now: number): number {
    return this.#faded(now) / MEMORY_MS;
  }

  #faded(now: number): number {
    return this.#ms * Math.exp((this.#at - now) / MEMORY_MS);
  }
}
