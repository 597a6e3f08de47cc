/** Named one-shot timers. Rooms use Node's, because `room.clock` runs only with a patch timer. */
export class Alarms {
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #stopped = false;

  /** Replaces any alarm of this name. */
  set(name: string, ms: number, ring: () => void): void {
    if (this.#stopped) return;
    clearTimeout(this.#timers.get(name));
    const timer = setTimeout(() => {
      this.#timers.delete(name);
      ring();
    }, ms);
    this.#timers.set(name, timer);
  }

  /** Keeps an alarm running while its condition holds: it is set once, and cancelled after. */
  keep(name: string, condition: boolean, ms: number, ring: () => void): void {
    if (!condition) this.cancel(name);
    else if (!this.#timers.has(name)) this.set(name, ms, ring);
  }

  cancel(name: string): void {
    clearTimeout(this.#timers.get(name));
    this.#timers.delete(name);
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#timers.clear();
  }
}
