/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 0x7fff_ffff;

interface Alarm {
  timer: NodeJS.Timeout;
  firesAt: number;
  dueAt: number;
  ring(): void;
}

/** Named one-shot timers. Rooms use Node's, because `room.clock` runs only with a patch timer. */
export class Timers {
  readonly #alarms = new Map<string, Alarm>();
  #stopped = false;

  /** Replaces any alarm of this name. */
  set(name: string, ms: number, ring: () => void): void {
    if (this.#stopped) return;
    const now = performance.now();
    const dueAt = now + ms;
    const alarm = this.#alarms.get(name);
    // Every move puts a turn clock back. Its timer stays, and is set again only if it fires.
    if (alarm && alarm.firesAt <= dueAt) {
      alarm.dueAt = dueAt;
      alarm.ring = ring;
      return;
    }
    clearTimeout(alarm?.timer);
    const timerMs = Math.min(Math.max(0, ms), MAX_TIMER_MS);
    const timer = setTimeout(() => this.#fire(name), timerMs);
    this.#alarms.set(name, { timer, firesAt: now + timerMs, dueAt, ring });
  }

  /** Keeps an alarm running while its condition holds: it is set once, and cancelled after. */
  keep(name: string, condition: boolean, ms: number, ring: () => void): void {
    if (!condition) this.cancel(name);
    else if (!this.#alarms.has(name)) this.set(name, ms, ring);
  }

  cancel(name: string): void {
    clearTimeout(this.#alarms.get(name)?.timer);
    this.#alarms.delete(name);
  }

  stop(): void {
    this.#stopped = true;
    for (const { timer } of this.#alarms.values()) clearTimeout(timer);
    this.#alarms.clear();
  }

  #fire(name: string): void {
    const { firesAt, dueAt, ring } = this.#alarms.get(name)!;
    this.#alarms.delete(name);
    if (dueAt > firesAt) this.set(name, dueAt - performance.now(), ring);
    else ring();
  }
}
