import type { Step } from "../../rules/journal.ts";
import type { Machine } from "../../rules/machine.ts";
import { seatsIn } from "../../rules/state.ts";
import type { Game } from "../game.ts";
import { Deadline } from "./deadline.ts";
import type { Work } from "./rounds.ts";
import type { RunnerServices } from "../../match/services.ts";
import { Skips } from "./skips.ts";
import type { Timers } from "./timers.ts";

/** What timeouts need of the runner. */
interface Timed {
  readonly game: Game;
  readonly machine: Machine;
  readonly timers: Timers;
  enqueue(work: Work): Promise<unknown>;
  take(step: Step): string | undefined;
  touch(): void;
  refresh(): void;
}

type Services = Pick<RunnerServices, "clock" | "trouble" | "storeIsAway">;

/** Decides when a wait is over for those who have not moved, and whom an outage excuses. */
export class Timeouts {
  readonly deadline: Deadline;

  readonly #match: Timed;
  readonly #services: Services;
  readonly #audience: { isConnected(player: string): boolean };
  readonly #skips: Skips | undefined;

  /** `at` is the match's time. */
  constructor(
    match: Timed,
    services: Services,
    audience: { isConnected(player: string): boolean },
    at: number,
  ) {
    const { clock } = services;
    this.#match = match;
    this.#services = services;
    this.#audience = audience;
    this.deadline = new Deadline(
      clock,
      match.timers,
      at,
      () => void match.enqueue(() => this.#expire()),
    );
    const { skipAfterMs } = match.game;
    if (skipAfterMs === undefined) return;
    this.#skips = new Skips(skipAfterMs, clock, (player) => audience.isConnected(player));
  }

  /** Sets the timers to suit the wait. */
  follow(): void {
    const { machine, timers } = this.#match;
    this.deadline.follow(machine.state);
    if (!this.#skips) return;
    const ms = this.#skips.msUntilSkip(machine.state);
    if (ms === undefined) timers.cancel("skip");
    else timers.set("skip", ms, () => void this.#match.enqueue(() => this.#skip()));
  }

  /** An outage of `ms` has just ended. Whoever it may have kept from moving gets that time back. */
  excuseOutage(ms: number, ofStore: boolean): void {
    const { wait, at } = this.#match.machine.state;
    if (wait?.dueAt === undefined || !this.#keptOut(ofStore)) return;
    this.deadline.discount(Math.max(0, Math.min(ms, this.deadline.now - at)));
    this.#match.refresh();
  }

  /** To the rules and the journal, a skip is a deadline that has passed. */
  #skip(): void {
    const { state } = this.#match.machine;
    if (this.#services.trouble() !== undefined) return;
    if (this.#skips!.msUntilSkip(state) !== 0) return this.follow();
    this.deadline.discount(Math.min(0, this.deadline.now - state.wait!.dueAt!));
    this.#match.take({ type: "timeout" });
  }

  #expire(): void {
    const { state } = this.#match.machine;
    if (!this.deadline.takeDue(state)) return this.deadline.rearm();
    const services = this.#services;
    const excused = services.trouble() !== undefined && this.#keptOut(services.storeIsAway());
    if (!excused) return void this.#match.take({ type: "timeout" });
    this.deadline.excuse(state);
    this.#match.touch();
  }

  /** Whether an outage may be what keeps an awaited person from moving. A pause awaits nobody. */
  #keptOut(ofStore: boolean): boolean {
    const { state } = this.#match.machine;
    // The answer shows, so in a secret wait it must not depend on who is awaited.
    const awaited = state.wait!.secret ? seatsIn(state) : state.wait!.seats;
    if (awaited === "anyone") return ofStore;
    return awaited.some((seat) => {
      const { player, bot } = state.seats[seat];
      return !bot && (ofStore || !this.#audience.isConnected(player));
    });
  }
}
