import { REFUSALS } from "../rules/text/refusals.ts";
import { TooLarge } from "../schema/misfit.ts";
import type { Adapter } from "./adapter.ts";
import { DUE, handle, isMove, isTick, SETTLE, type Event } from "./handle.ts";
import { savepoint, type Effect, type Match } from "./match.ts";
import type { DriverServices, Guarded } from "./services.ts";
import type { Usage } from "./usage.ts";

/** Events that a batch has not begun by then are left to the next. */
export const BATCH_MS = 15;

const NO_EFFECTS: readonly Effect[] = [];

/** What a batch needs of its driver. */
interface Line {
  readonly match: Match;
  readonly owner: string;
  readonly stopped: boolean;
  readonly usage: Usage;
}

/**
 * Handles the events at the head of a match's queue, as one piece of guarded work. Run it until it
 * `stands`: a game that cannot get through them is aborted by an event that it puts in front.
 */
export class Batch implements Guarded<void> {
  readonly owner: string;
  readonly match: string;
  /** Those of the first `count` events. */
  effects: readonly Effect[] = NO_EFFECTS;
  count = 0;

  readonly #line: Line;
  readonly #services: DriverServices;
  readonly #queue: Event[];
  #rewind: (() => void) | undefined;
  #most = Infinity;

  constructor(line: Line, services: DriverServices, queue: Event[]) {
    this.owner = line.owner;
    this.match = line.match.record.id;
    this.#line = line;
    this.#services = services;
    this.#queue = queue;
  }

  /** Only a turn's move may: a tick would come late, and a recovery takes many steps in a row. */
  get mayWait(): boolean {
    return !this.#line.match.isRealTime && this.#queue.length > 0 && isMove(this.#queue[0]);
  }

  /** The first `count` events have been answered. The next run is a new batch. */
  finish(): void {
    this.#queue.splice(0, this.count);
    this.effects = NO_EFFECTS;
    this.#rewind = undefined;
    this.#most = Infinity;
  }

  run(): void {
    const { clock, meter } = this.#services;
    const { match, stopped, usage } = this.#line;
    const effects: Effect[] = [];
    this.effects = effects;
    this.count = 0;
    if (stopped) return;
    this.#rewind = savepoint(match);
    const began = clock.now();
    let now = began;
    for (const event of this.#queue) {
      if (this.count === this.#most) break;
      if (!isTick(event) && event !== DUE && now - began > BATCH_MS) break;
      if (event.type !== "settle") handle(match, event, now, effects);
      else if (event.asker) effects.push({ type: "answer", asker: event.asker, reply: {} });
      const then = now;
      now = clock.now();
      match.workedMs += now - then;
      if (isTick(event)) {
        usage.tickMs = now - then;
        meter?.tick(match.game.name, now - then);
      }
      this.count++;
    }
    handle(match, SETTLE, now, effects);
    usage.add(began, clock.now());
  }

  /** False if the game cannot restore its world. The next run then aborts the match. */
  undo(): boolean {
    const rewind = this.#rewind;
    this.#rewind = undefined;
    try {
      rewind?.();
      return true;
    } catch (error) {
      this.#queue.unshift({ type: "fault", error, stopped: true });
      return false;
    }
  }

  /** For work that the guard has given up. */
  abort(error: unknown): void {
    this.undo();
    this.#queue.unshift({ type: "fault", error, stopped: true });
  }

  /** False if it has been taken back, since what it did cannot be shown. */
  stands(adapter: Adapter): boolean {
    const misfit = this.#whyNotStored(adapter);
    if (!misfit) return true;
    if (!this.undo()) return false;
    const queue = this.#queue;
    if (!(misfit.error instanceof TooLarge && queue.slice(0, this.count).some(isMove))) {
      this.#most = Infinity;
      queue.unshift({ type: "fault", ...misfit });
      return false;
    }
    // Taken one by one, they show which move it was. The next rewind has less to play again.
    this.#line.match.machine.snapshot();
    if (this.count === 1) {
      queue[0] = { type: "refuse", asker: queue[0].asker, refusal: REFUSALS.tooLarge };
    }
    this.#most = 1;
    return false;
  }

  /** A result that its players cannot be shown is taken back, as any other step would be aborted. */
  #whyNotStored(adapter: Adapter): { error: unknown } | undefined {
    const { match } = this.#line;
    const { outcome } = match.machine.state;
    if (outcome?.halted || match.ended) return undefined;
    if (!outcome && !adapter.isNearLimit?.()) return undefined;
    try {
      for (const effect of this.effects) {
        if (effect.type === "fault") return { error: effect.error };
        if (effect.type === "show") adapter.check?.(effect.showing);
      }
      return undefined;
    } catch (error) {
      return { error };
    }
  }
}
