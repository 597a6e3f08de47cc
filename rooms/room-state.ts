import { endsAt } from "../match/deadline.ts";
import type { Match, Showing } from "../match/match.ts";
import { admitsSpectators, hostOf, isRated } from "../match/roster.ts";
import type { Sight } from "../match/sight.ts";
import { isHere } from "../match/visitors.ts";
import type { View } from "../rules/contract.ts";
import { throughJson } from "../rules/data.ts";
import { commitmentTo } from "../rules/fairness.ts";
import type { LogLine } from "../rules/flow/question.ts";
import type { Viewer } from "../rules/state.ts";
import { banksIn, matchSchema, SeatSchema, type Envelope } from "../schema/envelope.ts";
import { Mirror } from "../schema/mirror.ts";
import { ASIDE, type Aside } from "../schema/protocol.ts";
import { readView } from "../schema/read.ts";
import { Views } from "./colyseus/views.ts";
import { publicOptionsOf, type Game } from "./game.ts";
import type { Inspection } from "./services.ts";
import { isSocket, type Socket } from "./socket.ts";

/** The most that the state's `deadline` holds: 49 days. */
const MAX_DEADLINE = 0xffff_ffff;

const stateClasses = new WeakMap<Game, new () => Envelope>();

/** Keeps a room's Colyseus state, and what its sockets are told beside it, equal to the sights. */
export class RoomState {
  readonly state: Envelope;

  readonly #match: Match;
  readonly #views: Views;
  readonly #seats: Mirror[] = [];
  /** The part of the views that each socket is sent once. */
  #fixed: unknown;

  constructor(match: Match) {
    const { game, record, machine } = match;
    this.#match = match;
    if (!stateClasses.has(game)) {
      stateClasses.set(game, matchSchema(game.schema.shared, game.schema.own));
    }
    this.state = Object.assign(new (stateClasses.get(game)!)(), {
      openedAt: Math.round(match.now + match.dateOffset),
      minSeats: machine.range.min,
      maxSeats: machine.range.max,
      version: record.header.version,
      build: game.build ?? "",
      options: JSON.stringify(publicOptionsOf(game, record.header.options)),
      table: record.table,
      private: record.private,
      seeded: record.header.seed !== undefined,
      commitment: commitmentTo(record.header.secret),
    });
    this.#views = new Views(game, this.state);
  }

  /** Once for each patch. Throws a `Misfit`, but only after all else is up to date. */
  update(showing: Showing, notice: string): void {
    const { open, sights, seatsChanged, onlyBots } = showing;
    if (seatsChanged) this.#updateSeats(notice);
    this.state.onlyBots = onlyBots;
    this.#updateWait(open);
    this.#fixed ??= throughJson(open.view?.fixed);
    for (const [visitor, sight] of sights) if (isSocket(visitor)) this.#tell(visitor, sight, open);
    this.#views.update(showing);
  }

  /** Throws what `update` would. */
  check(showing: Showing): void {
    this.#views.check(showing);
  }

  /** Just what a socket with these eyes has been sent. */
  viewAsSent(eyes: Viewer): View | undefined {
    const view = this.#views.read(eyes);
    return view && { ...view, fixed: this.#fixed };
  }

  banks(msLeft: number | undefined): number[] | undefined {
    return banksIn(this.state, msLeft);
  }

  inspect(now: number): Inspection {
    const { shared } = this.state as Envelope & { shared: object };
    const all = { ...this.state.toJSON(), shared: readView(shared) };
    const { own: _secrets, ...open } = all as typeof all & { own: unknown };
    return {
      clients: this.#match.visitors.map((visitor) => ({
        sessionId: isSocket(visitor) ? visitor.client.sessionId : `http-${visitor.player.id}`,
        player: visitor.player.id,
        name: visitor.player.name,
        spectating: visitor.spectating,
        elapsedTime: isSocket(visitor) ? Math.round(now - visitor.openedAt) : 0,
      })),
      state: open,
    };
  }

  /** The part that changes slowly: seats, host and outcome. */
  #updateSeats(notice: string): void {
    const { state } = this;
    const match = this.#match;
    const { game, record, machine, countdown, hold, rematch } = match;
    const { phase, seats, outcome } = machine.state;
    const host = hostOf(match);
    state.phase = phase;
    state.host = host;
    state.rated = isRated(match);
    // A screen that hosts the match is part of the table.
    state.spectators = match.visitors.filter(
      ({ spectating, player }) => spectating && !(record.creatorWatches && player.id === host),
    ).length;
    state.rematch = rematch.id ?? "";
    state.stalled = match.stalled;
    state.notice = notice;
    state.watchable = admitsSpectators(match) && game.spectators?.max !== 0;
    const count = countdown?.before === "start" ? "countdown" : "recovery";
    state.heldFor = phase === "over" ? "" : countdown?.endsAt ? count : (hold?.reason ?? "");
    state.heldBy = (phase !== "over" && hold?.seats.join(" ")) || "";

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
        connected: bot !== undefined || isHere(match, player),
        bot: bot !== undefined,
        level: bot ?? "",
        out: out ?? "",
        wantsRematch: rematch.votes.includes(player),
      });
    });

    if (outcome && state.secret === "") {
      state.secret = record.header.secret;
      const teams = outcome.teams && JSON.stringify(outcome.teams);
      new Mirror(state.outcome).update({ halted: false, ...outcome, teams }, "outcome");
    }
  }

  #updateWait({ wait: { awaited, number, secret } }: Sight): void {
    const { state } = this;
    const match = this.#match;
    const { phase, clock, wait } = match.machine.state;
    const named = match.isRealTime || awaited === "anyone" ? "anyone" : awaited.join(" ");
    state.awaited = phase !== "playing" || match.countdown ? "" : named;
    state.wait = number;
    if (secret || state.secretWait) state.secretWait = secret;
    if (clock) {
      state.banks = clock.banks.join(" ");
      state.waitMs = wait?.dueAt === undefined ? 0 : wait.dueAt - wait.since;
    }
    const at = endsAt(match);
    if (at === undefined) return void (state.deadline = 0);
    const ends = Math.round(at + match.dateOffset);
    // Four bytes reach only so far from `openedAt`, which moves for a deadline beyond that.
    if (ends <= state.openedAt || ends - state.openedAt > MAX_DEADLINE) state.openedAt = ends - 1;
    state.deadline = ends - state.openedAt;
  }

  /**
   * Tells a socket the rest of its sight, if that has changed. These are messages, since one filtered
   * field in the state would have every game's patches encoded once for each client.
   */
  #tell(
    socket: Socket,
    { wait, channels, view, takeback, moves, canMove }: Sight,
    open: Sight,
  ): void {
    if (this.#fixed !== undefined && !socket.hasFixed) socket.client.send("fixed", this.#fixed);
    socket.hasFixed = this.#fixed !== undefined;
    const aside: Aside = {};
    if (wait.secret) aside.wait = { number: wait.number, awaited: wait.mine };
    if (channels) {
      aside.channels = channels.map(({ name, readers }) => ({
        name,
        private: readers !== "everyone",
      }));
    }
    if (view?.question) aside.question = view.question;
    if (takeback.undo ?? takeback.askedBy !== undefined) aside.takeback = takeback;
    if (moves?.length || canMove) Object.assign(aside, { moves, canMove });

    const text = JSON.stringify(aside);
    const log = (view ?? open.view)?.log ?? [];
    if (view && log.at(-1) !== socket.logLine) aside.log = logAfter(log, socket.logLine);
    else if (text === (socket.aside ?? "{}")) return;
    socket.aside = text;
    socket.logLine = log.at(-1);
    socket.client.send(ASIDE, { ...aside, during: wait.number });
  }
}

/** All of it if the socket's last line is gone, as after an undo. */
function logAfter(log: readonly LogLine[], known: LogLine | undefined): Aside["log"] {
  const index = known ? log.indexOf(known) : -1;
  return { after: log[index]?.number ?? 0, lines: log.slice(index + 1) };
}
