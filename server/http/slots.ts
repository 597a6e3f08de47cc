interface Waiter {
  owner: string;
  admit(): void;
}

/**
 * Lets so many pieces of work run at once. No owner holds more than half of the slots, and a slot
 * that comes free goes to whoever holds the fewest, and among those to the first who asked.
 */
export class Slots {
  readonly #size: number;
  /** The owner of each slot that is taken. */
  readonly #held: string[] = [];
  readonly #waiting = new Set<Waiter>();

  constructor(size: number) {
    this.#size = size;
  }

  /** Rejects with the signal's reason, and never begins the work, if it aborts during the wait. */
  async run<Result>(
    owner: string,
    signal: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    await new Promise<void>((admit, reject) => {
      const waiter = { owner, admit };
      signal.addEventListener("abort", () => this.#waiting.delete(waiter) && reject(signal.reason));
      this.#waiting.add(waiter);
      this.#admitNext();
    });
    try {
      return await work();
    } finally {
      this.#held.splice(this.#held.indexOf(owner), 1);
      this.#admitNext();
    }
  }

  #admitNext(): void {
    if (this.#held.length === this.#size) return;
    let next: Waiter | undefined;
    let fewest = this.#size / 2;
    for (const waiter of this.#waiting) {
      const count = this.#held.filter((owner) => owner === waiter.owner).length;
      if (count < fewest) [next, fewest] = [waiter, count];
    }
    if (!next) return;
    this.#waiting.delete(next);
    this.#held.push(next.owner);
    next.admit();
  }
}
