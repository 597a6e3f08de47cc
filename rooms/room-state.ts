import { isRealTime } from "../rules/contract.ts";
import { throughJson } from "../rules/data.ts";
import { commitmentTo } from "../rules/fairness.ts";
import { seatOf } from "../rules/state.ts";
import { waitSeenBy } from "../rules/waits/wait.ts";
import { matchSchema, SeatSchema, type Envelope } from "../schema/envelope.ts";
import { Mirror } from "../schema/mirror.ts";
import { readView } from "../schema/read.ts";
import { Views } from "./colyseus/views.ts";
import { publicOptionsOf, type Game } from "./game.ts";
import type { Clock } from "./system-time.ts";
import { isRated } from "./ids.ts";
import type { Runner } from "../match/driver.ts";
import { tellAsides } from "./seats/asides.ts";
import type { Rematch } from "../match/rematch.ts";
import { admitsSpectators, hostOf, watchesOn } from "../match/roster.ts";
import { isConnected, type Socket } from "./socket.ts";
import type { Hold } from "./seats/start.ts";

/** The most that the state's `deadline` holds: 49 days. */
const MAX_DEADLINE = 0xffff_ffff;

const stateClasses = new WeakMap<Game, new () => Envelope>();

/** A match as an operator sees it: no more than any spectator knows, and who is connected. */
export interface Inspection {
  clients: {
    sessionId: string;
    player: string;
    name: string;
    spectating: boolean;
    elapsedTime: number;
  }[];
  state: ReturnType<Envelope["toJSON"]>;
}

/** Keeps a room's Colyseus state equal to its match. */
export class RoomState {
  readonly state: Envelope;

  readonly #runner: Runner;
  readonly #sockets: readonly Socket[];
  readonly #clock: Clock;
  /** From the clock to the time that clients are told, which so never steps with the date. */
  readonly #offset: number;
  readonly #views: Views;
  readonly #seats: Mirror[] = [];
  /** The part of the views that each socket is sent once. */
  #fixed: unknown;

  constructor(runner: Runner, sockets: readonly Socket[], clock: Clock) {
    const { game, record, machine } = runner;
    this.#runner = runner;
    this.#sockets = sockets;
    this.#clock = clock;
    this.#offset = clock.date() - clock.now();
    if (!stateClasses.has(game)) {
      stateClasses.set(game, matchSchema(game.schema.shared, game.schema.own));
    }
    this.state = Object.assign(new (stateClasses.get(game)!)(), {
      openedAt: this.serverTime(),
      minSeats: machine.range.min,
      maxSeats: machine.range.max,
      version: game.clientVersion ?? record.header.version,
      rulesVersion: record.header.version,
      options: JSON.stringify(publicOptionsOf(game, record.header.options)),
      table: record.table,
      private: record.private,
      seeded: record.header.seed !== undefined,
      commitment: commitmentTo(record.header.secret),
    });
    this.#views = new Views(game, this.state);
  }

  serverTime(): number {
    return Math.round(this.#clock.now() + this.#offset);
  }

  /** Sends a new socket what travels outside the state. */
  greet({ client }: Socket): void {
    if (this.#fixed !== undefined) client.send("fixed", this.#fixed);
  }

  /** The part that changes slowly: seats, host and outcome. */
  updateSeats(
    rematch: Pick<Rematch, "votes" | "id">,
    hold: Hold | undefined,
    notice: string,
  ): void {
    const { state } = this;
    const sockets = this.#sockets;
    const { game, record, machine, stalled, countdown } = this.#runner;
    const { phase, seats, outcome } = machine.state;
    for (const socket of sockets) {
      if (!socket.spectating) socket.seat = seatOf(machine.state, socket.player.id);
      socket.watchesOn = socket.seat !== undefined && watchesOn(this.#runner, socket.seat);
    }
    state.phase = phase;
    state.host = hostOf(this.#runner);
    state.rated = isRated(this.#runner);
    state.spectators = sockets.filter(({ spectating }) => spectating).length;
    state.rematch = rematch.id ?? "";
    state.stalled = stalled;
    state.notice = notice;
    state.watchable = admitsSpectators(this.#runner) && game.spectators?.max !== 0;
    const count = countdown.before === "start" ? "countdown" : "recovery";
    const counting = countdown.endsAt === undefined ? undefined : count;
    const held = phase === "over" ? undefined : hold;
    state.heldFor = counting ?? held?.reason ?? "";
    state.heldBy = held?.seats.join(" ") ?? "";

    while (this.#seats.length > seats.length) {
      this.#seats.pop();
      state.seats.pop();
    }
    seats.forEach(({ player, name, bot, out }, seat) => {
      if (seat === this.#seats.length) {
        state.seats.push(new SeatSchema());
        this.#seats.push(new Mirror(state.seats[seat]));
      }
      this.#seats[seat].update({
        player,
        name,
        connected: bot !== undefined || isConnected(sockets, player),
        bot: bot !== undefined,
        level: bot ?? "",
        out: out ?? "",
        wantsRematch: rematch.votes?.has(player) ?? false,
      });
    });

    if (outcome && state.secret === "") {
      state.secret = record.header.secret;
      const teams = outcome.teams && JSON.stringify(outcome.teams);
      new Mirror(state.outcome).update({ halted: false, ...outcome, teams }, "outcome");
    }
  }

  /** The wait and the views, once for each patch. Throws what the game's code throws, or a `Misfit`. */
  update(): void {
    const { machine } = this.#runner;
    this.#updateWait();
    const { rules, state } = machine;
    if (rules.fixed && this.#fixed === undefined && state.world !== undefined) {
      this.#fixed = throughJson(rules.fixed(state.world));
      for (const socket of this.#sockets) this.greet(socket);
    }
    this.#views.update(machine, this.#sockets);
    tellAsides(machine, this.#sockets);
  }

  inspect(): Inspection {
    const { shared } = this.state as Envelope & { shared: object };
    const all = { ...this.state.toJSON(), shared: readView(shared) };
    const { own: _secrets, ...open } = all as typeof all & { own: unknown };
    const now = this.#clock.now();
    return {
      clients: this.#sockets.map(({ client, player, spectating, openedAt }) => ({
        sessionId: client.sessionId,
        player: player.id,
        name: player.name,
        spectating,
        elapsedTime: Math.round(now - openedAt),
      })),
      state: open,
    };
  }

  #updateWait(): void {
    const { state } = this;
    const { machine, endsAt } = this.#runner;
    const { phase } = machine.state;
    if (isRealTime(machine.rules)) {
      state.awaited = phase === "playing" ? "anyone" : "";
    } else {
      const { awaited, number, secret } = waitSeenBy(machine.state, "public");
      state.awaited = secret || awaited === "anyone" ? "anyone" : awaited.join(" ");
      state.wait = number;
      if (secret || state.secretWait) state.secretWait = secret;
      const { clock, wait } = machine.state;
      if (clock) {
        state.banks = clock.banks.join(" ");
        state.waitMs = wait?.dueAt === undefined ? 0 : wait.dueAt - wait.since;
      }
    }
    if (this.#runner.countdown.before) state.awaited = "";
    if (endsAt === undefined) return void (state.deadline = 0);
    const ends = Math.round(endsAt + this.#offset);
    // Four bytes reach only so far from `openedAt`, which moves for a deadline beyond that.
    if (ends <= state.openedAt || ends - state.openedAt > MAX_DEADLINE) state.openedAt = ends - 1;
    state.deadline = ends - state.openedAt;
  }
}
