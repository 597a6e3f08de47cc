import type { Time } from "../match/services.ts";

/** How long work may go on before the process reads its sockets and rings its timers again. */
const SLICE_MS = 10;
/** How long one owner's work may go on while another's waits. */
const QUANTUM_MS = 2;

/**
 * Shares the main thread. Work runs at once until a turn of the event loop has lasted a slice. The
 * rest waits for later turns, in which its owners take turns: so however much one player asks for
 * at once, the others wait for one piece of it.
 */
export class Scheduler {
  readonly #clock: Pick<Time, "now">;
  /** Each owner's waiting work. The first owner is next. */
  readonly #lines = new Map<string, (() => void)[]>();
  #lastServed: string | undefined;
  /** When work was first let through in this turn of the event loop. */
  #sliceBegan: number | undefined;

  constructor(clock: Pick<Time, "now">) {
    this.#clock = clock;
  }

  /**
   * Undefined if the caller may work now, and otherwise what it must wait for. Either way, work at
   * once: callers who all awaited an undefined would be let through together.
   */
  turn(owner: string): Promise<void> | undefined {
    if (!this.isBusy()) return undefined;
    if (!this.#lines.has(owner)) this.#lines.set(owner, []);
    return new Promise((resume) => this.#lines.get(owner)!.push(resume));
  }

  now(): number {
    return this.#clock.now();
  }

  /** Whether work would have to wait. Asking counts as the start of work. */
  isBusy(): boolean {
    return this.#lines.size > 0 || !this.#hasTime();
  }

  /** Does `work` in its owner's turn. */
  async run<Result>(owner: string, work: () => Result): Promise<Awaited<Result>> {
    const turn = this.turn(owner);
    if (turn) await turn;
    return await work();
  }

  #hasTime(): boolean {
    const now = this.#clock.now();
    if (this.#sliceBegan !== undefined) return now - this.#sliceBegan < SLICE_MS;
    this.#countSliceFrom(now);
    return true;
  }

  #countSliceFrom(began: number): void {
    this.#sliceBegan = began;
    setImmediate(this.#endSlice);
  }

  readonly #endSlice = (): void => {
    this.#sliceBegan = undefined;
    // Not at once, since this turn of the event loop has had its slice.
    if (this.#lines.size > 0) setImmediate(() => void this.#serve());
  };

  async #serve(): Promise<void> {
    const clock = this.#clock;
    const began = clock.now();
    do {
      const [owner, line] = this.#nextLine();
      const quantumEnds = clock.now() + QUANTUM_MS;
      do {
        line.shift()!();
        await allMicrotasks();
      } while (line.length > 0 && clock.now() < quantumEnds);
      if (line.length === 0) this.#lines.delete(owner);
    } while (this.#lines.size > 0 && clock.now() - began < SLICE_MS);
    if (this.#lines.size > 0) setImmediate(() => void this.#serve());
    // Work that comes later in this turn of the event loop has only what is left of the slice.
    else this.#countSliceFrom(began);
  }

  /** The last owner goes to the back only now, and so behind whoever came during their work. */
  #nextLine(): [string, (() => void)[]] {
    const lines = this.#lines;
    const last = this.#lastServed;
    const line = last === undefined ? undefined : lines.get(last);
    if (line && lines.delete(last!)) lines.set(last!, line);
    const next = lines.entries().next().value!;
    this.#lastServed = next[0];
    return next;
  }
}

/** A tick that a microtask asks for comes only when no microtask is left. */
async function allMicrotasks(): Promise<void> {
  await Promise.resolve();
  return new Promise((resume) => process.nextTick(resume));
}
