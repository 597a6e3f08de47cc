/** Lets something happen `perSecond` times on average, and up to `burst` times at once. */
export class Pace {
  readonly #perMs: number;
  readonly #burst: number;
  #tokens: number;
  #countedAt = performance.now();

  constructor(perSecond: number, burst: number) {
    this.#perMs = perSecond / 1000;
    this.#tokens = this.#burst = burst;
  }

  /** Whether it may happen now. If so, it is counted. */
  take(): boolean {
    const now = performance.now();
    this.#tokens = Math.min(this.#burst, this.#tokens + (now - this.#countedAt) * this.#perMs);
    this.#countedAt = now;
    if (this.#tokens < 1) return false;
    this.#tokens--;
    return true;
  }
}
