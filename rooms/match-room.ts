import { CloseCode, Room, ServerError, type Client } from "@colyseus/core";
import { throughJson } from "../rules/data.ts";
import { commitmentTo } from "../rules/fairness.ts";
import type { Halt, Step } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { seatOf } from "../rules/state.ts";
import { matchSchema, type Envelope } from "../schema/envelope.ts";
import { CLOSE_CODES, REFUSED, type ChatLine } from "../schema/protocol.ts";
import { newRecord, refusingAs, type Admitted } from "./seats/auth.ts";
import { Timers } from "./match/timers.ts";
import { watchAttendance } from "./seats/absence.ts";
import { letIn, type Denial } from "./seats/join.ts";
import { publicOptionsOf, type Game } from "./game.ts";
import { dropReservations, guardRoom } from "./colyseus/patches.ts";
import type { RoomServices, Opening } from "./services.ts";
import { inspectionOf, type Inspection } from "./inspection.ts";
import { JournalWriter } from "./match/journal-writer.ts";
import { Lobby } from "./seats/lobby.ts";
import { Quotas } from "./quotas.ts";
import { REQUESTS } from "./requests.ts";
import { admitsSpectators, listingOf, Roster } from "./seats/roster.ts";
import { Rounds, type Work } from "./match/rounds.ts";
import { ScratchSerializer } from "./colyseus/serializer.ts";
import type { Socket } from "./colyseus/socket.ts";
import type { MatchRecord } from "./match/store.ts";
import { Views } from "./colyseus/views.ts";

/** Colyseus runs a 60 Hz timer for a room with no patch rate, so rooms ask for a very slow one. */
const NEVER_MS = 0x7fff_ffff;
const SHUTDOWN_GRACE_MS = 5000;

const stateClasses = new WeakMap<Game, new () => Envelope>();

/** What turn and tick rooms share: seats, the journal, the mirror and recovery. */
export abstract class MatchRoom extends Room<{ state: Envelope }> {
  override autoDispose = false;
  override patchRate = NEVER_MS;

  readonly host: RoomServices;
  readonly currentGame: Game;
  /** The version of the game that this match is played by. */
  game: Game;
  record!: MatchRecord;
  machine!: Machine;
  readonly sockets: Socket[] = [];
  readonly alarms = new Timers();
  readonly lobby: Lobby = new Lobby(this);
  readonly quotas: Quotas;
  readonly chat: ChatLine[] = [];
  /** The part of the views that each socket is sent once. */
  fixed: unknown;
  wantRematch: Set<string> | undefined;
  /** The making of the next match, which resolves to its id. */
  rematch: Promise<string> | undefined;
  closing = false;

  protected writer!: JournalWriter;
  /** Whether the next patch must look at the seats and the sockets. */
  protected rosterChanged = true;
  protected readonly rounds = new Rounds({
    run: (work) => this.#run(work),
    commit: () => this.#commit(),
    publish: () => this.afterCommit(),
  });

  #views!: Views;
  #roster!: Roster;
  #changed = false;
  #seatsOut = 0;
  #listed = "";
  #created = false;

  constructor(host: RoomServices, game: Game) {
    super();
    this.host = host;
    this.quotas = new Quotas(host.limits);
    this.game = this.currentGame = game;
  }

  /** Starts and stops clocks and bots to suit the machine's state, just before it is shown. */
  protected abstract schedule(): void;

  /** Called once the machine holds the match, and before anyone can join. */
  protected opened(_recovered: boolean): void {}

  /** The store takes writes again after failing. */
  protected resumed(): void {}

  override async onCreate(settings: Admitted): Promise<void> {
    const { host } = this;
    const opening: Opening = host.takeOpening(this.roomId) ?? {
      record: refusingAs(REFUSED.badRequest, () =>
        newRecord(host, this.game, this.roomId, settings),
      ),
      steps: [],
    };
    const record = (this.record = opening.record);
    const recovered = "epoch" in opening;
    this.game = recovered ? opening.game : this.game;
    this.machine = recovered ? opening.machine : new Machine(this.game.rules, record.header);
    this.writer = new JournalWriter(host, opening);
    this.#makeState();
    for (const type in REQUESTS) this.onMessage(type, REQUESTS[type]);
    if (settings.creator && !settings.spectate) this.lobby.reserve(settings.creator);
    this.opened(recovered);
    host.rooms.set(this.roomId, this);
    const ageMs = Date.now() - record.createdAt;
    this.alarms.set("overlong", host.limits.matchMs - ageMs, () => void this.halt("overlong"));

    // The first patch goes out before anyone can join, so that no client takes unpatched changes.
    await this.enqueue(() => {
      this.touch();
      if (!recovered) for (const step of opening.steps) this.take(step);
    });
    if (this.closing) throw new ServerError(503, "The match could not be stored. Try again.");
    this.#created = true;
  }

  override async onJoin(client: Client, settings: Admitted): Promise<void> {
    if (!client.auth) throw new ServerError(REFUSED.badToken, "Joining takes a token.");
    if (!this.host.holdsLease() || this.state.stalled || this.closing) {
      throw new ServerError(503, "The server cannot save matches just now. Try again.");
    }
    let denial: Denial | undefined;
    const failure = await this.enqueue(() => void (denial = letIn(this, client, settings)));
    if (failure !== undefined) throw new ServerError(this.closing ? 503 : REFUSED.noSeat, failure);
    if (denial) throw new ServerError(denial.status, denial.message);
  }

  override onLeave(client: Client): void {
    const index = this.sockets.findIndex((socket) => socket.client === client);
    if (index < 0) return;
    this.sockets.splice(index, 1);
    this.refresh();
  }

  /** Finishes the round in progress and lets go of the match, which stays open in the store. */
  override onBeforeShutdown(): void {
    const close = (): void => this.#close(CloseCode.SERVER_SHUTDOWN);
    this.alarms.set("shutdown", SHUTDOWN_GRACE_MS, close);
    // A turn of the event loop later, so that the last round's replies leave first.
    void this.enqueue(() => {}).then(() => setImmediate(close));
  }

  override onDispose(): void {
    this.#stop();
    this.rounds.close();
  }

  override setSerializer(): void {
    super.setSerializer(new ScratchSerializer());
  }

  /** Only `show` patches: a patch without its mirror would confirm inputs that it does not hold. */
  override broadcastPatch(): boolean {
    return false;
  }

  /** Queues work for the next round, and resolves to its refusal once that round is shown. */
  enqueue(work: Work): Promise<string | undefined> {
    return this.rounds.add(work);
  }

  /** Within a round: gives a step to the machine and, unless it is refused, to the journal. */
  take(step: Step): string | undefined {
    const { machine } = this;
    if (step.type !== "tick") step.at = Math.max(0, Date.now() - this.record.createdAt);
    const refusal = machine.apply(step);
    if (refusal !== undefined) return refusal;
    this.writer.add(step);
    this.#changed = true;
    if (machine.fault) this.#logFault(machine.fault.error);

    let seatsOut = 0;
    for (const { out } of machine.state.seats) if (out !== undefined) seatsOut++;
    const routine = step.type === "move" || step.type === "tick" || step.type === "timeout";
    if (!routine || seatsOut !== this.#seatsOut || machine.state.phase === "over") {
      this.rosterChanged = this.writer.rosterChanged = true;
    }
    this.#seatsOut = seatsOut;
    return undefined;
  }

  /** Has the next patch look at the seats and the sockets again. */
  touch(): void {
    this.#changed = this.rosterChanged = true;
  }

  refresh(): void {
    void this.enqueue(() => this.touch());
  }

  /** Ends the match without a result. */
  halt(reason: Halt): Promise<string | undefined> {
    return this.enqueue(() => this.take({ type: "halt", reason }));
  }

  /** For game code that throws outside a step: in a view or a bot. */
  abort(error: unknown): void {
    if (this.machine.state.phase === "over" || this.closing) return;
    this.#logFault(error);
    void this.halt("aborted");
  }

  /** Takes a player's seat away and closes their sockets. */
  removePlayer(player: string): Promise<string | undefined> {
    return this.enqueue(() => {
      const seat = seatOf(this.machine.state, player);
      this.dismiss((socket) => socket.player.id === player, CLOSE_CODES.removed);
      if (seat !== undefined) this.take({ type: "leave", seat, reason: "removed" });
    });
  }

  inspect(): Inspection {
    return inspectionOf(this);
  }

  /** Closes some sockets. They are sent nothing more. */
  dismiss(chosen: (socket: Socket) => boolean, code: number): void {
    for (const { client } of this.sockets.filter(chosen)) this.kickClient(client.sessionId, code);
  }

  /** Closes the room of a finished match for good. */
  retire(): void {
    if (!this.writer.ended) return;
    this.host.journal.close(this.roomId, this.writer.epoch).catch((error: unknown) => {
      this.host.log.warn({ match: this.roomId, err: error }, "could not close the match");
    });
    this.#close(CLOSE_CODES.finished);
  }

  /** Another process has the match. Its listing has this room's id, and must be left alone. */
  surrender(): void {
    if (this.closing) return;
    this.host.log.warn({ match: this.roomId }, "fenced out of the match");
    Object.assign(this["_listing"] as object, { roomId: undefined });
    this.#close(CloseCode.SERVER_SHUTDOWN);
  }

  /** Tells the matchmaker and the lists of matches what has changed. */
  relist(): void {
    const listing = listingOf(this, this.lobby);
    const text = JSON.stringify(listing);
    if (text === this.#listed || this.closing) return;
    this.#listed = text;
    this.setMatchmaking(listing).catch((error: unknown) => {
      this.#listed = "";
      this.host.log.warn({ match: this.roomId, err: error }, "could not list the match");
    });
  }

  /** Shows what is new, and says whether anything was. */
  protected afterCommit(): boolean {
    if (!this.#changed) return false;
    this.show();
    return true;
  }

  /** Mirrors and patches, in one synchronous step. */
  protected show(): void {
    const { machine, sockets } = this;
    const rosterChanged = this.rosterChanged;
    this.#changed = this.rosterChanged = false;
    if (rosterChanged) {
      for (const socket of sockets) {
        if (!socket.spectating) socket.seat = seatOf(machine.state, socket.player.id);
      }
      if (!admitsSpectators(this))
        this.dismiss(({ spectating }) => spectating, CLOSE_CODES.removed);
      this.state.notice = this.host.notice;
    }
    try {
      if (rosterChanged) this.#roster.update(this, this.wantRematch);
      this.schedule();
      this.#sendFixed();
      this.#views.update(machine, sockets);
    } catch (error) {
      this.abort(error);
    }
    super.broadcastPatch();
    for (const { event, to } of machine.takeEmitted()) {
      if (to === undefined) this.broadcast("event", event);
      else sockets.find(({ seat }) => seat === to)?.client.send("event", event);
    }
    if (!rosterChanged) return;
    this.relist();
    watchAttendance(this);
  }

  #makeState(): void {
    const { game, record, machine } = this;
    if (!stateClasses.has(game)) {
      stateClasses.set(game, matchSchema(game.schema.shared, game.schema.own));
    }
    this.state = Object.assign(new (stateClasses.get(game)!)(), {
      openedAt: Date.now(),
      minSeats: machine.range.min,
      maxSeats: machine.range.max,
      version: record.header.version,
      options: JSON.stringify(publicOptionsOf(game, record.header.options)),
      table: record.table,
      private: record.private,
      seeded: record.header.seed !== undefined,
      commitment: commitmentTo(record.header.secret),
    });
    this.#views = new Views(game, this.state);
    this.#roster = new Roster(this.state);
  }

  #sendFixed(): void {
    const { rules, state } = this.machine;
    if (!rules.fixed || this.fixed !== undefined || state.world === undefined) return;
    this.fixed = throughJson(rules.fixed(state.world));
    for (const { client } of this.sockets) client.send("fixed", this.fixed);
  }

  #run(work: Work): string | undefined {
    try {
      return work() ?? undefined;
    } catch (error) {
      this.abort(error);
      return "The game has failed, and the match is ending.";
    }
  }

  #commit(): Promise<boolean> | undefined {
    const { writer, machine } = this;
    if (machine.state.phase === "lobby") this.lobby.startIfReady();
    if (writer.length >= this.host.limits.matchEntries) {
      this.take({ type: "halt", reason: "overlong" });
    }
    if (!writer.hasWork) return undefined;
    return writer.commit(machine, this.#stall).then((kept) => {
      if (!kept) this.surrender();
      else if (this.state.stalled) this.#resume();
      return kept;
    });
  }

  readonly #stall = (error: unknown): void => {
    if (this.state.stalled) return;
    this.host.log.error({ match: this.roomId, err: error }, "cannot commit; the match waits");
    this.state.stalled = true;
    super.broadcastPatch();
    // Whoever is creating a match gets a refusal rather than a request that hangs.
    if (!this.#created && this.writer.length === 0) this.#close(CloseCode.WITH_ERROR);
  };

  #resume(): void {
    this.host.log.info({ match: this.roomId }, "commits work again");
    this.state.stalled = false;
    this.#changed = true;
    this.resumed();
  }

  #logFault(error: unknown): void {
    const fields = { match: this.roomId, game: this.game.name, err: error };
    this.host.log.error(fields, "the game's code threw; the match is aborted");
  }

  #stop(): void {
    this.closing = true;
    this.rounds.halt();
    this.alarms.stop();
    this.writer?.stop();
    if (this.host.rooms.get(this.roomId) === this) this.host.rooms.delete(this.roomId);
    dropReservations(this);
  }

  #close(code: number): void {
    if (this.closing) return;
    this.#stop();
    // A room that is still being created has no sockets, and `onCreate` gives it up.
    if (this.#created) void this.disconnect(code);
    this.rounds.close();
  }
}

guardRoom(MatchRoom.prototype);
