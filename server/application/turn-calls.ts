import type { Logger } from "../log.ts";
import { backoffMs, MAX_CALLS, type HookCalls } from "./calls.ts";
import type { Hooks, TurnEvent } from "./hooks.ts";

/** With the backoff, about an hour of trying. */
const MAX_ATTEMPTS = 60;
const MAX_PENDING = 100_000;

interface Pending {
  turn: TurnEvent;
  failures: number;
  retry?: NodeJS.Timeout;
}

/** Calls `onTurn` for each turn until it succeeds or the turn is over. A crash forgets them. */
export class TurnCalls {
  readonly #call: (turn: TurnEvent) => Promise<unknown>;
  readonly #log: Logger;
  readonly #pending = new Map<string, Pending>();
  /** Those that wait for a free call, oldest first. */
  readonly #due = new Set<Pending>();
  #running = 0;

  constructor(onTurn: NonNullable<Hooks["onTurn"]>, calls: HookCalls, ms: number, log: Logger) {
    this.#call = (turn) =>
      calls.call("onTurn", ms, { match: turn.id }, async () => onTurn({ ...turn }));
    this.#log = log;
  }

  get size(): number {
    return this.#pending.size;
  }

  begin(turn: TurnEvent): void {
    if (this.size >= MAX_PENDING) {
      return this.#log.error({ match: turn.id }, "onTurn() is too far behind, and misses a turn");
    }
    const pending = { turn, failures: 0 };
    this.#pending.set(keyOf(turn), pending);
    // Later, so that the application's code never runs within a match's round.
    this.#enqueue(pending, 0);
  }

  end(id: string, player: string): void {
    const key = keyOf({ id, player });
    const pending = this.#pending.get(key);
    if (!pending) return;
    this.#pending.delete(key);
    // A first call is still made, so that the application hears of every turn.
    if (pending.failures === 0) return;
    clearTimeout(pending.retry);
    this.#due.delete(pending);
  }

  stop(): void {
    for (const { retry } of this.#pending.values()) clearTimeout(retry);
    this.#pending.clear();
    this.#due.clear();
  }

  #enqueue(pending: Pending, ms: number): void {
    pending.retry = setTimeout(() => {
      if (this.#due.size < MAX_PENDING) this.#due.add(pending);
      this.#next();
    }, ms);
  }

  #next(): void {
    for (const pending of this.#due) {
      if (this.#running >= MAX_CALLS) return;
      this.#due.delete(pending);
      void this.#attempt(pending);
    }
  }

  async #attempt(pending: Pending): Promise<void> {
    const { turn } = pending;
    this.#running++;
    const failed = await this.#call(turn).then(
      () => false,
      () => true,
    );
    this.#running--;
    if (this.#pending.get(keyOf(turn)) === pending) {
      // The turn may have ended on another process, where the match woke.
      const lasts = (turn.deadline ?? Infinity) > Date.now();
      if (failed && lasts && ++pending.failures < MAX_ATTEMPTS) {
        this.#enqueue(pending, backoffMs(pending.failures));
      } else this.#pending.delete(keyOf(turn));
    }
    this.#next();
  }
}

function keyOf({ id, player }: Pick<TurnEvent, "id" | "player">): string {
  return `${id} ${player}`;
}
