import type { MatchState } from "../../rules/state.ts";
import type { Clock } from "../system-time.ts";
import type { Timers } from "./timers.ts";

/** A timer that rings later than this was held up by the server's own work. */
const LATE_MS = 25;
/** After such a stall, how long the moves that came meanwhile are given to be read. */
const CATCH_UP_MS = 250;
/** The least that an excused deadline is put back by. */
const EXCUSE_MS = 1000;

/** A match's own time, which stands still while nobody can play, and its one pending deadline. */
export class Deadline {
  readonly #clock: Clock;
  readonly #timers: Timers;
  readonly #onDue: () => void;
  /** What the clock read when the match's time was 0. */
  #origin: number;
  #dueAt: number | undefined;

  constructor(clock: Clock, timers: Timers, at: number, onDue: () => void) {
    this.#clock = clock;
    this.#timers = timers;
    this.#onDue = onDue;
    this.#origin = clock.now() - at;
  }

  /** The match's time. */
  get now(): number {
    return this.#clock.now() - this.#origin;
  }

  /** When the deadline passes, by the clock. */
  get endsAt(): number | undefined {
    return this.#dueAt === undefined ? undefined : this.#origin + this.#dueAt;
  }

  /** Sets the timer to suit the wait. */
  follow({ wait }: MatchState): void {
    if (wait?.dueAt !== this.#dueAt) this.#arm(wait?.dueAt);
  }

  /** Says whether the wait's deadline has passed. If so, the next `follow` sets the timer anew. */
  takeDue({ wait }: MatchState): boolean {
    if (wait?.dueAt === undefined || wait.dueAt > this.now) return false;
    this.#dueAt = NaN;
    return true;
  }

  /** For a timer that rang in vain, since the deadline was put back meanwhile. */
  rearm(): void {
    if (!Number.isNaN(this.#dueAt)) this.#arm(this.#dueAt);
  }

  /** The last `ms` count against nobody. A negative amount moves the match's time on. */
  discount(ms: number): void {
    this.#origin += ms;
  }

  /** Gives back the time since the last step, in which those who are awaited may have been kept out. */
  excuse({ at, wait }: MatchState): void {
    this.#origin = this.#clock.now() - Math.min(at, wait!.dueAt! - EXCUSE_MS);
  }

  #arm(dueAt: number | undefined): void {
    this.#dueAt = dueAt;
    if (dueAt === undefined) this.#timers.cancel("deadline");
    else this.#timers.set("deadline", dueAt - this.now, this.#ring);
  }

  readonly #ring = (): void => {
    const lateMs = this.now - this.#dueAt!;
    if (lateMs < 0) return this.#arm(this.#dueAt);
    // Timers run before sockets are read, and a move that arrived in time may be waiting there.
    this.#timers.set("deadline", lateMs > LATE_MS ? CATCH_UP_MS : 1, this.#onDue);
  };
}
