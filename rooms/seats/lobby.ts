import { seatOf, seatsIn } from "../../rules/state.ts";
import type { MatchRoom } from "../match-room.ts";
import { hostOf, isConnected } from "./roster.ts";

const SALT_WAIT_MS = 2000;

/** Decides when a match starts, and holds the seats that matchmaking has promised. */
export class Lobby {
  /** Its host has kept others waiting too long, so matchmaking sends it no more strangers. */
  idle = false;

  readonly #room: MatchRoom;
  #reserved: string[] = [];
  #salters: string[] = [];
  #asked = false;
  #saltsAreLate = false;

  constructor(room: MatchRoom) {
    this.#room = room;
  }

  get reserved(): number {
    return this.#reserved.length;
  }

  /** Holds a seat for a player who is about to connect. False if there is none. */
  reserve(player: string): boolean {
    const room = this.#room;
    const { machine } = room;
    if (seatOf(machine.state, player) !== undefined || this.#reserved.includes(player)) return true;
    const free = machine.range.max - seatsIn(machine.state).length - this.reserved;
    if (free <= 0 || machine.whyNoSeat() !== undefined) return false;
    this.#reserved.push(player);
    room.alarms.set(`reserved ${player}`, room.seatReservationTimeout * 1000, () => {
      this.arrive(player);
      room.refresh();
    });
    room.relist();
    return true;
  }

  arrive(player: string): void {
    this.#reserved = this.#reserved.filter((other) => other !== player);
    this.#room.alarms.cancel(`reserved ${player}`);
  }

  /** Salts come from those with a stake in the shuffle. */
  maySalt(player: string): boolean {
    return seatOf(this.#room.machine.state, player) !== undefined || hostOf(this.#room) === player;
  }

  expectSalt(player: string): void {
    if (this.#room.machine.state.phase !== "lobby" || !this.maySalt(player)) return;
    if (!this.#salters.includes(player)) this.#salters.push(player);
  }

  /** The host asks. Returns why the match cannot start. */
  ask(): string | undefined {
    const refusal = this.#room.machine.whyNoStart();
    if (refusal !== undefined) return refusal;
    this.#asked = true;
    return undefined;
  }

  /** Called at the end of each round in the lobby. */
  startIfReady(): void {
    const room = this.#room;
    const { salts, seats } = room.machine.state;
    if (seats.length < room.machine.range.min) this.#asked = false;
    const ready = this.#asked || this.#startsByItself();
    const owed = this.#salters.some((player) => !salts.some((salt) => salt.player === player));
    const waits = ready && owed && !this.#saltsAreLate;
    room.alarms.keep("salts", waits, SALT_WAIT_MS, () => {
      this.#saltsAreLate = true;
      room.refresh();
    });
    if (ready && !waits) room.take({ type: "start" });
    else if (!ready && seats.length >= Math.max(2, room.machine.range.min)) this.#awaitHost();
  }

  /** It runs on if those who wait give up, or each newcomer would give the host a new term. */
  #awaitHost(): void {
    const room = this.#room;
    room.alarms.keep("idle", !this.idle, room.host.limits.lobbyIdleMs, () => {
      this.idle = true;
      room.refresh();
    });
  }

  #startsByItself(): boolean {
    const room = this.#room;
    const { state, range } = room.machine;
    const { starts } = room.record;
    if (starts === "full") return state.seats.length >= range.max;
    if (starts === "asked" || state.seats.length < range.min) return false;
    return state.seats.every(({ player, bot }) => bot || isConnected(room, player));
  }
}
