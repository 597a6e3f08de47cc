import { seatOf, seatsIn } from "../rules/state.ts";
import type { Runner } from "./driver.ts";
import { hostOf, wasRemoved } from "./roster.ts";
import { isConnected, type Socket } from "../rooms/socket.ts";
import { Start } from "../rooms/seats/start.ts";

interface Patience {
  /** How long a seat is held for a player who has yet to connect. */
  reservationMs: number;
  /** How long a host may keep others waiting. */
  idleMs: number;
  /** How long the start waits for a page that is loading. */
  loadingMs: number;
}

/** Decides when a match is due to start, and holds the seats that matchmaking has promised. */
export class Lobby {
  /** Its host has kept others waiting too long, so matchmaking sends it no more strangers. */
  idle = false;
  /** Its one player is asking another lobby for a seat. */
  moving = false;
  readonly start: Start;

  readonly #runner: Runner;
  readonly #sockets: readonly Socket[];
  readonly #patience: Patience;
  #reserved: string[] = [];
  #asked = false;

  constructor(runner: Runner, sockets: readonly Socket[], patience: Patience) {
    this.#runner = runner;
    this.#sockets = sockets;
    this.#patience = patience;
    this.start = new Start(runner, sockets, patience.loadingMs);
  }

  get reserved(): number {
    return this.#reserved.length;
  }

  /** Holds a seat for a player who is about to connect. False if there is none. */
  reserve(player: string): boolean {
    const runner = this.#runner;
    const { machine } = runner;
    if (seatOf(machine.state, player) !== undefined || this.#reserved.includes(player)) return true;
    // The join itself tells them why not. To refuse here would have matchmaking try this room again.
    if (wasRemoved(runner, player)) return true;
    const free = machine.range.max - seatsIn(machine.state).length - this.reserved;
    if (free <= 0 || machine.whyNoSeat() !== undefined) return false;
    this.#reserved.push(player);
    runner.timers.set(`reserved ${player}`, this.#patience.reservationMs, () => {
      this.arrive(player);
      runner.refresh();
    });
    return true;
  }

  arrive(player: string): void {
    this.#reserved = this.#reserved.filter((other) => other !== player);
    this.#runner.timers.cancel(`reserved ${player}`);
  }

  /** Salts come from those with a stake in the shuffle. */
  maySalt(player: string): boolean {
    return (
      seatOf(this.#runner.machine.state, player) !== undefined || hostOf(this.#runner) === player
    );
  }

  expectSalt(player: string): void {
    if (this.#runner.machine.state.phase !== "lobby" || !this.maySalt(player)) return;
    this.start.expectSalt(player);
  }

  /** The host asks. Returns why the match cannot start. */
  ask(): string | undefined {
    const refusal = this.#runner.machine.whyNoStart();
    if (refusal !== undefined) return refusal;
    this.#asked = true;
    return undefined;
  }

  /** Called at the end of each round in the lobby. */
  startIfReady(): void {
    const runner = this.#runner;
    const { seats } = runner.machine.state;
    if (seats.length < runner.machine.range.min) this.#asked = false;
    const ready = this.#asked || this.#startsByItself();
    this.start.attempt(ready);
    if (!ready && seats.length >= Math.max(2, runner.machine.range.min)) this.#awaitHost();
  }

  /** It runs on if those who wait give up, or each newcomer would give the host a new term. */
  #awaitHost(): void {
    const runner = this.#runner;
    runner.timers.keep("idle", !this.idle, this.#patience.idleMs, () => {
      this.idle = true;
      runner.refresh();
    });
  }

  #startsByItself(): boolean {
    const runner = this.#runner;
    const { state, range } = runner.machine;
    const { starts } = runner.record;
    if (starts === "full") return state.seats.length >= range.max;
    if (starts === "asked" || state.seats.length < range.min) return false;
    if (starts === "seated") return true;
    const people = state.seats.filter(({ bot }) => !bot);
    const come = people.filter(({ player }) => isConnected(this.#sockets, player));
    return come.length === people.length || (come.length > 0 && this.start.pace.clock === "long");
  }
}
