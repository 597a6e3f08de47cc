import type { MatchState, SeatState } from "../../rules/state.ts";
import type { Clock } from "../system-time.ts";

/** Says when a wait need run no longer, because all whom it awaits are away while others sit there. */
export class Skips {
  readonly #afterMs: number;
  readonly #clock: Clock;
  readonly #isConnected: (player: string) => boolean;
  /** By the clock, for each player who was away when last looked for. */
  readonly #awaySince = new Map<string, number>();

  constructor(afterMs: number, clock: Clock, isConnected: (player: string) => boolean) {
    this.#afterMs = afterMs;
    this.#clock = clock;
    this.#isConnected = isConnected;
  }

  /** How long until the wait may be cut short, if it may. Call it whenever someone comes or goes. */
  msUntilSkip({ seats, wait }: MatchState): number | undefined {
    const now = this.#clock.now();
    const people = seats.filter(({ bot, out }) => !bot && !out);
    for (const seat of people) {
      if (this.#isPresent(seat)) this.#awaySince.delete(seat.player);
      else if (!this.#awaySince.has(seat.player)) this.#awaySince.set(seat.player, now);
    }
    // A secret wait that ended early would tell whom it had awaited.
    if (wait?.dueAt === undefined || wait.secret || wait.seats === "anyone") return undefined;
    if (wait.seats.length === 0 || !people.some((seat) => this.#isPresent(seat))) return undefined;
    const left = wait.seats.map((seat) => this.#awaySince.get(seats[seat].player) ?? Infinity);
    const ms = Math.max(...left) + this.#afterMs - now;
    return ms === Infinity ? undefined : Math.max(0, ms);
  }

  #isPresent({ player, http }: SeatState): boolean {
    return http === true || this.#isConnected(player);
  }
}
