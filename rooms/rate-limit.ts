/** A rate with a burst, kept as the time at which all that was taken will have been earned. */
export class RateLimit {
  readonly #intervalMs: number;
  readonly #burstMs: number;
  #earnedAt = 0;

  constructor(perSecond: number, burst: number) {
    this.#intervalMs = 1000 / perSecond;
    this.#burstMs = (burst - 1) * this.#intervalMs;
  }

  /** How long until one more may be taken; 0 or less if now. */
  waitMs(now = performance.now()): number {
    return this.#earnedAt - this.#burstMs - now;
  }

  spend(now = performance.now()): void {
    this.#earnedAt = Math.max(this.#earnedAt, now) + this.#intervalMs;
  }

  isFull(now = performance.now()): boolean {
    return this.#earnedAt <= now;
  }

  /** Forgives enough for `count` to be taken at once. */
  ensure(count: number, now = performance.now()): void {
    this.#earnedAt = Math.min(this.#earnedAt, now + this.#burstMs - (count - 1) * this.#intervalMs);
  }

  take(now = performance.now()): boolean {
    if (this.waitMs(now) > 0) return false;
    this.spend(now);
    return true;
  }
}
