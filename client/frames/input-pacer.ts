type Fields = Record<string, unknown>;

/** As much as the server lets a seat bank. The rest of a longer frame is lost, not sent in a burst. */
const MAX_FRAME_MS = 200;
/** After a frame this long the page was frozen or hidden, and the player held nothing meanwhile. */
const FROZEN_MS = 600;

/** Where a pacer's inputs go. */
export interface Paced {
  /** Whether another input may be made. If not, the player stands. */
  ready(): boolean;
  /** The player has wanted this for a share of the current tick. */
  lead(input: object, share: number): void;
  /** A tick is complete, since so many ticks. */
  send(input: object, ticksAgo: number): void;
}

/**
 * Turns what a player wants, from moment to moment, into one input a tick. An axis counts for the
 * share of the tick that it was held, so a body starts and stops in the very frame of the key. Any
 * other field has its last value but for a 0 or a false, so a tap between two ticks is not lost.
 */
export class InputPacer {
  readonly #axes: readonly string[];
  readonly #tickMs: number;
  #wanted: Fields;
  #share = 0;
  #pressed: Fields = {};
  #sums: Record<string, number> = {};

  constructor(tickMs: number, axes: readonly string[], wanted: object) {
    this.#tickMs = tickMs;
    this.#axes = axes;
    this.#wanted = { ...wanted };
    this.#notePresses();
  }

  want(input: object): void {
    this.#wanted = { ...input };
    this.#notePresses();
  }

  /** What is wanted now counts for all of the time that has passed. */
  advance(elapsedMs: number, paced: Paced): void {
    let left = elapsedMs > FROZEN_MS ? 1 : Math.min(elapsedMs, MAX_FRAME_MS) / this.#tickMs;
    while (left > 0 && paced.ready()) {
      const share = Math.min(left, 1 - this.#share);
      left -= share;
      this.#share += share;
      this.#notePresses();
      for (const axis of this.#axes) {
        const value = this.#wanted[axis] as number | undefined;
        if (value !== undefined) this.#sums[axis] = (this.#sums[axis] ?? 0) + value * share;
      }
      paced.lead(this.#wanted, share);
      if (this.#share > 1 - 1e-9) paced.send(this.#take(), left);
    }
  }

  /** Forgets the tick that has begun. */
  restart(): void {
    [this.#share, this.#pressed, this.#sums] = [0, {}, {}];
  }

  #notePresses(): void {
    for (const [field, value] of Object.entries(this.#wanted)) {
      if (value) this.#pressed[field] = value;
    }
  }

  #take(): object {
    const input = { ...this.#wanted, ...this.#pressed };
    for (const axis of this.#axes) {
      // Shares do not add up exactly, and a steady axis must stay one value: the journal keeps changes.
      const steady = Math.abs(this.#sums[axis] - (this.#wanted[axis] as number)) < 1e-6;
      input[axis] = steady ? this.#wanted[axis] : this.#sums[axis];
      if (input[axis] === undefined) delete input[axis];
    }
    this.restart();
    return input;
  }
}
