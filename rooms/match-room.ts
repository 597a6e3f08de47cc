import {
  CloseCode,
  getMessageBytes,
  Protocol,
  Room,
  ServerError,
  type Client,
} from "@colyseus/core";
import type { Driver } from "../match/driver.ts";
import type { Game } from "../match/game.ts";
import { listingOf, type Listing } from "../match/listing.ts";
import type { Player } from "../match/match.ts";
import { isOutgrown } from "../match/write.ts";
import { sameData } from "../rules/data.ts";
import type { Halt } from "../rules/journal.ts";
import { messageOf } from "../rules/text/refusal.ts";
import type { Refused } from "../rules/text/refusals.ts";
import type { EnvelopeData } from "../schema/envelope.ts";
import { CLOSE_CODES, REFUSED } from "../schema/protocol.ts";
import { refusingAsBad, type Admitted } from "./admission.ts";
import { disownListing, dropReservations, patchRoom } from "./colyseus/patches.ts";
import { guardOutput } from "./colyseus/socket.ts";
import { holdSeat } from "./company.ts";
import { openingOf } from "./opening.ts";
import { joinErrorOf, letIn } from "./seating.ts";
import type { Inspection, OpenRoom, RoomServices, SeatReply, SeatRequest } from "./services.ts";
import type { Socket } from "./socket.ts";
import { Venue, type Caller, type Host } from "./venue.ts";

/** Colyseus runs a 60 Hz timer for a room with no patch rate, so rooms ask for a very slow one. */
const NEVER_MS = 0x7fff_ffff;
const SHUTDOWN_GRACE_MS = 5000;

/** Gives a match's venue a place in Colyseus: a listing, reservations and sockets. */
export abstract class MatchRoom extends Room<{ state: EnvelopeData }> implements OpenRoom, Host {
  override autoDispose = false;
  override patchRate = NEVER_MS;

  // With five fields more, Colyseus's table of a room's properties would take twice the memory.
  venue!: Venue;
  #listed: Listing | undefined;
  /** It is open once the match is stored and shown. */
  #phase: "opening" | "open" | "closed" = "opening";

  abstract get services(): RoomServices;
  /** The game that a client's request makes a match of. */
  protected abstract get game(): Game;

  get driver(): Driver {
    return this.venue.driver;
  }

  /** Called once the driver holds the match, and before anyone can join. */
  protected opened(): void {}

  override async onCreate(settings: Admitted): Promise<void> {
    const { services, roomId } = this;
    const opening =
      services.takeOpening(roomId) ??
      (await refusingAsBad(() => openingOf(services, roomId, { ...settings, game: this.game })));
    const { driver, shown } = (this.venue = new Venue(services, opening, this));
    this.setSerializer(shown.serializer);
    this.state = shown.state;
    const { creator, spectate } = settings;
    if (creator) driver.notify({ type: "expect", player: creator, holdsSeat: !spectate });
    this.opened();
    services.rooms.set(roomId, this);

    // The first patch goes out before anyone can join, so that no client takes unpatched changes.
    const { misfit } = await this.venue.open("steps" in opening ? opening.steps : []);
    if (misfit) {
      this.#close(CloseCode.WITH_ERROR);
      throw new Error(`its view cannot be shown: ${messageOf(misfit)}`);
    }
    if (driver.stopped && !driver.match.created) {
      // The store refuses a creation beyond a limit, and this says which.
      const { creator: id } = opening.record;
      if (id && "steps" in opening) await services.allowNewMatch({ id }, opening.address);
    }
    if (driver.stopped) throw new ServerError(503, "The match could not be stored. Try again.");
    this.#phase = "open";
  }

  override async onJoin(client: Client, settings: Admitted): Promise<void> {
    const { driver, services, venue } = this;
    const { match } = driver;
    if (!client.auth) throw new ServerError(REFUSED.badToken, "Joining takes a token.");
    const player = client.auth as Player;
    const socket = venue.socketOf(client, player, settings);
    guardOutput(client);
    const warming = venue.warmth?.restore(driver, services.guard);
    if (warming) await warming;
    const refusal = await letIn(services, driver, socket, {
      salts: settings.salt,
      returning: settings.returning && match.record.arena,
    });
    if (refusal) throw joinErrorOf(refusal);
    if (!this.clients.includes(client)) this.onLeave(client);
  }

  override onLeave(client: Client, code?: number): void {
    const caller = client.userData as Caller | undefined;
    const isMeant = code === CloseCode.CONSENTED;
    if (caller) this.driver.send({ type: "leave", visitor: caller.socket, isMeant });
  }

  /** Finishes the batch in progress and lets go of the match, which stays open in the store. */
  override onBeforeShutdown(): void {
    const close = (): void => this.#close(CloseCode.SERVER_SHUTDOWN);
    setTimeout(close, SHUTDOWN_GRACE_MS).unref();
    // A turn of the event loop later, so that the last replies leave first.
    void this.driver.ask({ type: "stopping" }).then(() => setImmediate(close));
  }

  override onDispose(): void {
    if (!this.venue) return;
    this.#stop();
    this.driver.close();
  }

  /** Only the venue patches: a patch without its views would confirm inputs that it does not hold. */
  override broadcastPatch(): boolean {
    return false;
  }

  /** False sends matchmaking on to another room, rather than promising one seat to two players. */
  mayReserve({ method, spectate }: Admitted, player: Player | undefined): boolean {
    const { driver } = this;
    if (!player) return !driver.stopped;
    const holdsSeat = (method === "joinOrCreate" || method === "join") && !spectate;
    if (driver.notify({ type: "expect", player: player.id, holdsSeat }).refusal) return false;
    if (holdsSeat) this.relist();
    return true;
  }

  // Any process may call the next five.

  holdSeat(player: string): boolean {
    const held = holdSeat(this.venue, player);
    this.relist();
    return held;
  }

  async overHttp(request: SeatRequest): Promise<SeatReply> {
    const { venue, services } = this;
    const warming = venue.warmth?.restore(venue.driver, services.guard);
    if (warming) await warming;
    return venue.http.answer(request);
  }

  async halt(reason: Halt): Promise<Refused | undefined> {
    return (await this.driver.ask({ type: "step", step: { type: "halt", reason } })).refusal;
  }

  async removePlayer(player: string): Promise<Refused | undefined> {
    return (await this.driver.ask({ type: "remove", player })).refusal;
  }

  inspect(): Inspection {
    return this.venue.shown.inspect(this.services.clock.now());
  }

  surrender(): void {
    if (!this.driver.stopped) this.closed("fenced");
  }

  // The venue calls the rest.

  tell(type: string, body: unknown, to: Socket[]): void {
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, type, body);
    for (const { client } of to) client.enqueueRaw(bytes);
  }

  stalled(): void {
    // Whoever is creating a match gets a refusal rather than a request that hangs.
    if (!this.driver.match.created) this.#close(CloseCode.WITH_ERROR);
  }

  closed(why: Parameters<Host["closed"]>[0]): void {
    const { log, rooms } = this.services;
    const fields = { match: this.roomId };
    // The listing stays until the store has the match, so that its table is never without either.
    if (why === "falling") return void rooms.delete(this.roomId);
    if (why === "asleep") {
      const news = isOutgrown(this.driver.match) ? "moved onto a later build" : "fallen asleep";
      log.info(fields, `the match has ${news}`);
    }
    if (why === "fenced") {
      log.warn(fields, "fenced out of the match");
      disownListing(this);
    }
    this.#close(why === "finished" ? CLOSE_CODES.finished : CloseCode.SERVER_SHUTDOWN);
  }

  /** Tells the matchmaker and the lists of matches what has changed. */
  relist(): void {
    const listing = listingOf(this.driver.match);
    if (sameData(listing, this.#listed) || this.driver.stopped) return;
    this.#listed = listing;
    this.setMatchmaking(listing).catch((error: unknown) => {
      this.#listed = undefined;
      this.services.log.warn({ match: this.roomId, err: error }, "could not list the match");
    });
  }

  #stop(): void {
    const { rooms } = this.services;
    this.#phase = "closed";
    this.venue.stop();
    if (rooms.get(this.roomId) === this) rooms.delete(this.roomId);
    dropReservations(this);
  }

  #close(code: number): void {
    const phase = this.#phase;
    if (phase === "closed") return;
    this.#stop();
    // A room that is still being created has no sockets, and `onCreate` gives it up.
    if (phase === "open") void this.disconnect(code);
    this.driver.close();
  }
}

patchRoom(MatchRoom.prototype);
