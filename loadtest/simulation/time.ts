import { setImmediate as settle } from "node:timers/promises";
import type { Time } from "../../match/services.ts";

interface Event {
  at: number;
  ring(): void;
}

/** A clock that jumps from one timer to the next. Timers that are due together ring in order. */
export class VirtualTime implements Time {
  #now = 0;
  /** The next to ring is last. */
  readonly #events: Event[] = [];

  now(): number {
    return this.#now;
  }

  date(): number {
    return 1_700_000_000_000 + Math.floor(this.#now);
  }

  after(ms: number, ring: () => void): () => void {
    const event: Event = { at: this.#now + Math.max(0, ms), ring };
    const later = this.#events.findLastIndex(({ at }) => at > event.at);
    this.#events.splice(later + 1, 0, event);
    return () => {
      const index = this.#events.indexOf(event);
      if (index >= 0) this.#events.splice(index, 1);
    };
  }

  /** Rings all that is due within `ms`. The promises of each timer settle before the next rings. */
  async pass(ms: number): Promise<void> {
    await this.passUntil(() => false, ms);
  }

  /** The same, but stops as soon as `isDone`. Gives whether it is. */
  async passUntil(isDone: () => unknown, ms: number): Promise<boolean> {
    const end = this.#now + ms;
    for (await settle(); !isDone(); await settle()) {
      if ((this.#events.at(-1)?.at ?? Infinity) > end) {
        this.#now = Math.max(this.#now, end);
        return false;
      }
      const { at, ring } = this.#events.pop()!;
      this.#now = Math.max(this.#now, at);
      ring();
    }
    return true;
  }

  /** Time passes and no timer rings, as while the thread is busy. */
  block(ms: number): void {
    this.#now += ms;
  }
}
