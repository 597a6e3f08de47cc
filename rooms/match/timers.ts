import type { Clock } from "../system-time.ts";

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 0x7fff_ffff;

interface Timer {
  cancel(): void;
  firesAt: number;
  dueAt: number;
  ring(): void;
}

/** Named one-shot timers. Colyseus's `room.clock` would run them only beside a patch timer. */
export class Timers {
  readonly #clock: Clock;
  readonly #timers = new Map<string, Timer>();
  #stopped = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Replaces any timer of this name. */
  set(name: string, ms: number, ring: () => void): void {
    if (this.#stopped) return;
    const now = this.#clock.now();
    const dueAt = now + ms;
    const timer = this.#timers.get(name);
    // Every move puts a turn clock back. Its timer stays, and is set again only if it fires.
    if (timer && timer.firesAt <= dueAt) {
      timer.dueAt = dueAt;
      timer.ring = ring;
      return;
    }
    timer?.cancel();
    const timerMs = Math.min(Math.max(0, ms), MAX_TIMER_MS);
    const cancel = this.#clock.after(timerMs, () => this.#fire(name));
    this.#timers.set(name, { cancel, firesAt: now + timerMs, dueAt, ring });
  }

  /** Keeps a timer running while its condition holds: it is set once, and cancelled after. */
  keep(name: string, condition: boolean, ms: number, ring: () => void): void {
    if (!condition) this.cancel(name);
    else if (!this.#timers.has(name)) this.set(name, ms, ring);
  }

  /** How long until the first of these timers rings; undefined if none is set. */
  soonestMs(names: string[]): number | undefined {
    const times = names.flatMap((name) => this.#timers.get(name)?.dueAt ?? []);
    return times.length > 0 ? Math.min(...times) - this.#clock.now() : undefined;
  }

  cancel(name: string): void {
    this.#timers.get(name)?.cancel();
    this.#timers.delete(name);
  }

  stop(): void {
    this.#stopped = true;
    for (const { cancel } of this.#timers.values()) cancel();
    this.#timers.clear();
  }

  #fire(name: string): void {
    const { firesAt, dueAt, ring } = this.#timers.get(name)!;
    this.#timers.delete(name);
    if (dueAt > firesAt) this.set(name, dueAt - this.#clock.now(), ring);
    else ring();
  }
}
