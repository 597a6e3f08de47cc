import type { Seat } from "../../rules/contract.ts";
import { paceOf, type Pace } from "../../rules/waits/pace.ts";
import type { HeldFor } from "../../schema/protocol.ts";
import type { Runner } from "../../match/driver.ts";
import { hostOf } from "../../match/roster.ts";
import { isConnected, type Socket } from "../socket.ts";

const SALT_WAIT_MS = 2000;

/** Why a match that is due to start has not. */
export interface Hold {
  reason: Extract<HeldFor, "players" | "loading">;
  seats: Seat[];
}

/**
 * Starts a match once its players are there and can see it. One with a short clock waits for
 * whoever is away for as long as they have a seat, and for a page that is loading up to `loadingMs`.
 */
export class Start {
  hold: Hold | undefined;

  readonly #runner: Runner;
  readonly #sockets: readonly Socket[];
  readonly #loadingMs: number;
  readonly #salters = new Set<string>();
  /** What has been waited for long enough. */
  readonly #overdue = new Set<string>();
  #pace: { seats: number; pace: Pace } | undefined;

  constructor(runner: Runner, sockets: readonly Socket[], loadingMs: number) {
    this.#runner = runner;
    this.#sockets = sockets;
    this.#loadingMs = loadingMs;
  }

  /** With the seats that are taken now. */
  get pace(): Pace {
    const { machine } = this.#runner;
    const seats = machine.state.seats.length;
    if (this.#pace?.seats !== seats) this.#pace = { seats, pace: paceOf(machine) };
    return this.#pace.pace;
  }

  expectSalt(player: string): void {
    this.#salters.add(player);
  }

  /** At the end of each round in the lobby. `due` says that nothing else stands in the way. */
  attempt(due: boolean): void {
    const runner = this.#runner;
    const away = due ? this.#awaySeats() : [];
    const gathered = due && away.length === 0;
    const pages = this.#pages();
    const loading = pages.filter(({ page }) => page === "loading");
    const hurried = (): boolean => this.pace.race || this.pace.clock === "short";
    const loads = this.#waits(
      "loading",
      gathered && loading.length > 0 && hurried(),
      this.#loadingMs,
    );
    const salts = this.#waits("salts", gathered && this.#isOwedSalt(), SALT_WAIT_MS);

    let hold: Hold | undefined;
    if (away.length > 0) hold = { reason: "players", seats: away };
    else if (loads) hold = { reason: "loading", seats: this.#seatsOf(loading) };
    if (JSON.stringify(hold) !== JSON.stringify(this.hold)) runner.touch();
    this.hold = hold;
    if (!gathered || loads || salts) return;

    const counts = pages.length > 0 && this.pace.race;
    runner.take({ type: "start" });
    if (counts) runner.countdown.hold("start");
  }

  /** Before the seats are shown: a race counts down once every page has drawn it. */
  followPictures(): void {
    const { countdown, machine } = this.#runner;
    if (machine.state.phase === "lobby") return;
    const isHeld = countdown.before !== undefined && countdown.endsAt === undefined;
    const blank = isHeld ? this.#pages().filter(({ page }) => page !== "drawn") : [];
    const waits = this.#waits("pictures", blank.length > 0, this.#loadingMs / 2);
    this.hold = waits ? { reason: "loading", seats: this.#seatsOf(blank) } : undefined;
    if (isHeld && !waits) countdown.count();
  }

  /** The site's pages of those who play or host. Other clients are never waited for. */
  #pages(): Socket[] {
    const host = hostOf(this.#runner);
    return this.#sockets.filter(
      ({ page, spectating, player }) => page !== undefined && (!spectating || player.id === host),
    );
  }

  #seatsOf(sockets: Socket[]): Seat[] {
    const { seats } = this.#runner.machine.state;
    return [...seats.keys()].filter((seat) =>
      sockets.some(({ player }) => player.id === seats[seat].player),
    );
  }

  #awaySeats(): Seat[] {
    const sockets = this.#sockets;
    const hidden = this.#seatsOf(
      sockets.filter((each) => each.page === "hidden" && !each.spectating),
    );
    const away = this.#runner.machine.state.seats.flatMap(({ player, bot, http }, seat) =>
      bot || http || (isConnected(sockets, player) && !hidden.includes(seat)) ? [] : seat,
    );
    if (away.length === 0 || this.pace.clock === "short") return away;
    // Without a clock nothing is lost on time, but a race goes on without whoever is not looking.
    return this.pace.race ? hidden : [];
  }

  #isOwedSalt(): boolean {
    const { salts } = this.#runner.machine.state;
    return [...this.#salters].some((player) => !salts.some((salt) => salt.player === player));
  }

  /** Whether to go on waiting for something that is `missing`, for at most `ms` at a stretch. */
  #waits(what: string, missing: boolean, ms: number): boolean {
    if (!missing) this.#overdue.delete(what);
    const waits = missing && !this.#overdue.has(what);
    this.#runner.timers.keep(what, waits, ms, () => {
      this.#overdue.add(what);
      this.#runner.refresh();
    });
    return waits;
  }
}
