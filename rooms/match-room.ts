import { CloseCode, Room, ServerError, type Client } from "@colyseus/core";
import { sameData } from "../rules/data.ts";
import type { Halt } from "../rules/journal.ts";
import { messageOf } from "../rules/text/refusal.ts";
import { seatOf } from "../rules/state.ts";
import type { Envelope } from "../schema/envelope.ts";
import { CLOSE_CODES, REFUSED } from "../schema/protocol.ts";
import {
  disownListing,
  dropReservations,
  hasReservations,
  patchRoom,
  shareHandlers,
} from "./colyseus/patches.ts";
import { ScratchSerializer } from "./colyseus/serializer.ts";
import { guardOutput } from "./colyseus/socket.ts";
import type { Game } from "./game.ts";
import { Idleness } from "./match/idleness.ts";
import type { Opening } from "./match/opening.ts";
import { Runner } from "../match/driver.ts";
import type { Sleep } from "../match/stored.ts";
import { warmUp } from "./warm-up.ts";
import { Quotas } from "../match/rate-limit.ts";
import { REQUESTS, type Caller } from "./requests.ts";
import type { MatchParts } from "./requests/request.ts";
import { RoomState, type Inspection } from "./room-state.ts";
import { watchAbsence } from "./seats/absence.ts";
import { refusingAs } from "./admission.ts";
import { Chat } from "../match/chat.ts";
import { holdSeat } from "./company.ts";
import { HttpSeats } from "./http-seats.ts";
import {
  admitSpectator,
  seatDataFor,
  takeSeat,
  willSpectate,
  type Denial,
} from "../match/arrival.ts";
import { listingOf, type Listing } from "../match/listing.ts";
import { Lobby } from "../match/lobby.ts";
import { presenceAt } from "./seats/presence.ts";
import { Rematch } from "../match/rematch.ts";
import { admitsSpectators, hostOf } from "../match/roster.ts";
import type { SeatReply, SeatRequest } from "./seats/http/request.ts";
import { newRecord, type Admitted } from "./opening.ts";
import { closeSockets, isConnected, type Player, type Socket } from "./socket.ts";
import { watchTurns } from "../match/reminders.ts";
import type { OpenRoom, RoomServices } from "./services.ts";

/** Colyseus runs a 60 Hz timer for a room with no patch rate, so rooms ask for a very slow one. */
const NEVER_MS = 0x7fff_ffff;
const SHUTDOWN_GRACE_MS = 5000;

/** Joins a runner to Colyseus: sockets come in, and its state goes out as patches. */
export class MatchRoom extends Room<{ state: Envelope }> implements OpenRoom, MatchParts {
  override autoDispose = false;
  override patchRate = NEVER_MS;

  readonly services: RoomServices;
  readonly sockets: Socket[] = [];
  runner!: Runner;
  chat!: Chat;
  lobby!: Lobby;
  rematch!: Rematch;
  /** What the game's `warmUp` returned. It is only held, so that a weak cache keeps it. */
  warmed: unknown;

  readonly #currentGame: Game;
  readonly #quotas: Quotas;
  #shown!: RoomState;
  #http!: HttpSeats;
  #idleness!: Idleness;
  #alertTurns: (() => void) | undefined;
  #listed: Listing | undefined;
  #resuming = false;
  #unshowable: { error: unknown } | undefined;
  #created = false;
  #closed = false;

  constructor(services: RoomServices, game: Game) {
    super();
    this.services = services;
    this.#currentGame = game;
    this.#quotas = new Quotas(services.limits);
  }

  /** Called once the runner holds the match, and before anyone can join. */
  protected opened(): void {}

  override async onCreate(settings: Admitted): Promise<void> {
    const { services, sockets } = this;
    const game = this.#currentGame;
    const given = services.takeOpening(this.roomId);
    const creator = given?.record.creator ?? settings.creator ?? "";
    if (game.warmUp) {
      this.warmed = await warmUp(
        services.scheduler,
        creator,
        game,
        given?.record.header.options ?? settings.options,
      );
    }
    const turn = services.scheduler.turn(creator);
    if (turn) await turn;
    const opening: Opening = given ?? {
      record: refusingAs(REFUSED.badRequest, () =>
        newRecord(services, game, this.roomId, settings),
      ),
      steps: [],
    };
    const runner = (this.runner = new Runner(services, game, opening, {
      beforeCommit: () => this.lobby.startIfReady(),
      show: (seatsChanged) => this.show(seatsChanged),
      stalled: () => this.#stall(),
      fenced: () => this.surrender(),
      // An outage can keep a seat over HTTP out, since each of its requests comes anew.
      isConnected: (player) =>
        isConnected(
          sockets.filter(({ http }) => !http),
          player,
        ),
    }));
    const reservationMs = this.seatReservationTimeout * 1000;
    const { lobbyIdleMs: idleMs, loadingMs } = services.limits;
    this.lobby = new Lobby(runner, sockets, { reservationMs, idleMs, loadingMs });
    this.rematch = new Rematch(runner, sockets, services, game);
    const stored = "epoch" in opening ? opening : undefined;
    if (stored?.rematch !== undefined) this.rematch.recall(stored.rematch);
    this.chat = new Chat(sockets, runner.writer, stored?.chat);
    const presence = presenceAt(this, {
      isInUse: () => this.clients.length > 0 || hasReservations(this),
      close: (sleep) => void this.#fallAsleep(sleep),
    });
    this.#idleness = new Idleness(runner, services, presence, stored?.aloneSince);
    this.#shown = new RoomState(runner, sockets, services.clock);
    this.state = this.#shown.state;
    this.#http = new HttpSeats(this, {
      quotas: this.#quotas,
      shown: this.#shown,
      activity: () => this.#idleness.update(),
    });
    this.#http.restore("steps" in opening ? opening.steps : []);
    this.#alertTurns = watchTurns(runner, sockets, services);
    shareHandlers(this, REQUESTS);
    if (settings.creator && !settings.spectate) this.lobby.reserve(settings.creator);
    this.opened();
    services.rooms.set(this.roomId, this);

    // The first patch goes out before anyone can join, so that no client takes unpatched changes.
    this.#resuming = stored !== undefined;
    await runner.open("steps" in opening ? opening.steps : []);
    this.#resuming = false;
    if (this.#unshowable) {
      this.#close(CloseCode.WITH_ERROR);
      throw new Error(`its view cannot be shown: ${messageOf(this.#unshowable.error)}`);
    }
    if (runner.stopped) throw new ServerError(503, "The match could not be stored. Try again.");
    this.#created = true;
  }

  override async onJoin(client: Client, settings: Admitted): Promise<void> {
    const { runner } = this;
    if (!client.auth) throw new ServerError(REFUSED.badToken, "Joining takes a token.");
    const { id } = client.auth as Player;
    const data = willSpectate(runner, id, settings.spectate)
      ? undefined
      : await seatDataFor(runner, id, this.services).catch((error: unknown) => {
          void runner.enqueue(() => (this.lobby.arrive(id), runner.touch()));
          throw error;
        });
    if (!this.services.holdsLease() || runner.stalled || runner.stopped) {
      throw new ServerError(503, "The server cannot save matches just now. Try again.");
    }
    let denial: Denial | undefined;
    const failure = await runner.enqueue(() => void (denial = this.#letIn(client, settings, data)));
    if (failure !== undefined)
      throw new ServerError(runner.stopped ? 503 : REFUSED.noSeat, failure);
    if (denial) throw new ServerError(denial.status, denial.message);
  }

  override onLeave(client: Client): void {
    const index = this.sockets.findIndex((socket) => socket.client === client);
    if (index < 0) return;
    this.sockets.splice(index, 1);
    this.runner.refresh();
  }

  /** Finishes the round in progress and lets go of the match, which stays open in the store. */
  override onBeforeShutdown(): void {
    const close = (): void => this.#close(CloseCode.SERVER_SHUTDOWN);
    this.runner.timers.set("shutdown", SHUTDOWN_GRACE_MS, close);
    // A turn of the event loop later, so that the last round's replies leave first.
    void this.runner.enqueue(() => {}).then(() => setImmediate(close));
  }

  override onDispose(): void {
    if (!this.runner) return;
    this.#stop();
    this.runner.close();
  }

  override setSerializer(): void {
    super.setSerializer(new ScratchSerializer());
  }

  /** Only `show` patches: a patch without its mirror would confirm inputs that it does not hold. */
  override broadcastPatch(): boolean {
    return false;
  }

  serverTime(): number {
    return this.#shown.serverTime();
  }

  /** False sends matchmaking on to another room, rather than promising one seat to two players. */
  mayReserve({ method, spectate }: Admitted, player: Player | undefined): boolean {
    if (this.runner.stopped) return false;
    const matchmade = method === "joinOrCreate" || method === "join";
    if (!matchmade || spectate || !player) return true;
    if (!this.lobby.reserve(player.id)) return false;
    this.#relist();
    return true;
  }

  /** Another lobby calls this, from any process. */
  holdSeat(player: string): boolean {
    const held = holdSeat(this.runner, this.lobby, player);
    this.#relist();
    return held;
  }

  /** The API calls this, from any process. */
  overHttp(request: SeatRequest): Promise<SeatReply> {
    return this.#http.answer(request);
  }

  // The operator calls the next three from any process.

  halt(reason: Halt): Promise<string | undefined> {
    return this.runner.halt(reason);
  }

  removePlayer(player: string): Promise<string | undefined> {
    const { runner } = this;
    return runner.enqueue(() => {
      const seat = seatOf(runner.machine.state, player);
      closeSockets(this.sockets, (socket) => socket.player.id === player, CLOSE_CODES.removed);
      if (seat !== undefined) runner.take({ type: "leave", seat, reason: "removed" });
    });
  }

  inspect(): Inspection {
    return this.#shown.inspect();
  }

  /** Closes the room of a finished match for good. */
  retire(): void {
    const { writer } = this.runner;
    if (!writer.ended) return;
    this.services.journal.close(this.roomId, writer.epoch).catch((error: unknown) => {
      this.services.log.warn({ match: this.roomId, err: error }, "could not close the match");
    });
    this.#close(CLOSE_CODES.finished);
  }

  surrender(): void {
    if (this.runner.stopped) return;
    this.services.log.warn({ match: this.roomId }, "fenced out of the match");
    disownListing(this);
    this.#close(CloseCode.SERVER_SHUTDOWN);
  }

  /** Mirrors and patches, in one synchronous step. */
  protected show(seatsChanged: boolean): void {
    const { runner, sockets } = this;
    if (seatsChanged) {
      if (!admitsSpectators(runner)) {
        closeSockets(sockets, ({ spectating }) => spectating, CLOSE_CODES.removed);
      }
      this.lobby.start.followPictures();
      this.#shown.updateSeats(this.rematch, this.lobby.start.hold, this.services.notice);
    }
    try {
      this.#shown.update();
    } catch (error) {
      // A stored match that cannot be shown is set aside, since another build may show it.
      if (this.#resuming && !runner.writer.ended) this.#unshowable = { error };
      else runner.abort(error);
    }
    this.#patch();
    for (const { event, to } of runner.machine.takeEmitted()) {
      if (to === undefined) this.broadcast("event", event);
      else sockets.find(({ seat }) => seat === to)?.client.send("event", event);
    }
    this.#alertTurns?.();
    this.#http.show();
    this.#idleness.update();
    if (!seatsChanged) return;
    this.#relist();
    watchAbsence(runner, sockets, this.lobby, this.services, this.#idleness.sleptAloneMs);
    this.rematch.followPresence();
    const { limits } = this.services;
    const over = runner.machine.state.phase === "over";
    runner.timers.keep("emptied", over && sockets.length === 0, limits.emptyMs, () =>
      this.retire(),
    );
    runner.timers.keep("lingered", over, limits.lingerMs, () => this.retire());
  }

  #patch(): void {
    try {
      super.broadcastPatch();
    } catch (error) {
      // No later patch can be trusted, so the players are sent to the stored result.
      this.runner.abort(error);
      void this.runner.enqueue(() => {}).then(() => this.retire());
    }
  }

  /** Within a round: gives a joining client its seat or a place to watch from, or says why not. */
  #letIn(client: Client, settings: Admitted, data: unknown): Denial | undefined {
    const { runner, sockets, lobby, services } = this;
    const player = client.auth as Player;
    lobby.arrive(player.id);
    runner.touch();
    // It left while its round was waiting.
    if (!this.clients.includes(client)) return undefined;
    const spectating = willSpectate(runner, player.id, settings.spectate);
    const denial = spectating
      ? admitSpectator(runner, sockets, player, services.limits.spectators)
      : takeSeat(runner, sockets, player, { data });
    if (denial) return denial;

    guardOutput(client, services);
    const socket: Socket = {
      client,
      player,
      spectating,
      page: settings.page,
      openedAt: services.clock.now(),
      waiting: 0,
      ...this.#quotas.of(player.id, sockets, spectating && player.id !== hostOf(runner)),
      close: (code) => this.kickClient(client.sessionId, code),
    };
    sockets.push(socket);
    client.userData = { match: this, socket } satisfies Caller;
    this.#shown.greet(socket);
    if (settings.salt) lobby.expectSalt(player.id);
    return undefined;
  }

  /** Tells the matchmaker and the lists of matches what has changed. */
  #relist(): void {
    const listing = listingOf(this.runner, this.sockets, this.lobby);
    if (sameData(listing, this.#listed) || this.runner.stopped) return;
    this.#listed = listing;
    this.setMatchmaking(listing).catch((error: unknown) => {
      this.#listed = undefined;
      this.services.log.warn({ match: this.roomId, err: error }, "could not list the match");
    });
  }

  #stall(): void {
    this.state.stalled = true;
    this.#patch();
    // Whoever is creating a match gets a refusal rather than a request that hangs.
    if (!this.#created && this.runner.writer.length === 0) this.#close(CloseCode.WITH_ERROR);
  }

  /** The listing stays until the store has the match, so that its table is never without either. */
  async #fallAsleep(sleep: Sleep): Promise<void> {
    this.services.rooms.delete(this.roomId);
    await this.runner.sleep(sleep);
    this.services.log.info({ match: this.roomId }, "the match has fallen asleep");
    this.#close(CloseCode.SERVER_SHUTDOWN);
  }

  #stop(): void {
    const { rooms } = this.services;
    this.#closed = true;
    this.runner.stop();
    this.#http.stop();
    if (rooms.get(this.roomId) === this) rooms.delete(this.roomId);
    dropReservations(this);
  }

  #close(code: number): void {
    if (this.#closed) return;
    this.#stop();
    // A room that is still being created has no sockets, and `onCreate` gives it up.
    if (this.#created) void this.disconnect(code);
    this.runner.close();
  }
}

patchRoom(MatchRoom.prototype);
