import type { Client } from "@colyseus/core";
import type { Adapter } from "../match/adapter.ts";
import { willSpectate } from "../match/arrival.ts";
import { Driver } from "../match/driver.ts";
import type { Opening, Player, Showing, Visitor } from "../match/match.ts";
import { Quotas } from "../match/rate-limit.ts";
import type { CreateSettings } from "../match/record.ts";
import { hostOf } from "../match/roster.ts";
import type { Inputs } from "../rules/contract.ts";
import type { Step } from "../rules/journal.ts";
import { CLOSE_CODES, type ChatLine, type Dismissal } from "../schema/protocol.ts";
import { sendWide } from "./colyseus/wide.ts";
import { HttpSeats } from "./http-seats.ts";
import { RoomState } from "./room-state.ts";
import type { RoomServices } from "./services.ts";
import { isSocket, type Socket } from "./socket.ts";
import { Warmth } from "./warmth.ts";

/** What owns a venue's sockets: a Colyseus room, or the simulation's stand-in for one. */
export interface Host extends Pick<Adapter, "closed"> {
  kickClient(session: string, code: number): void;
  tell(type: string, body: unknown, to: Socket[]): void;
  /** Called after each showing in which the seats, the phase or the visitors have changed. */
  relist(): void;
  /** A commit has failed, and the sockets have been told. */
  stalled(): void;
}

/** What a real-time match adds to its venue. */
export interface Ticker extends Pick<Adapter, "gather"> {
  /** Called before each showing. Gives the time that its patches carry. */
  stamp(showing: Showing): number;
}

/** What a client carries, as its `userData`, from its join on. */
export interface Caller {
  venue: Venue;
  socket: Socket;
}

/** Carries a match to its sockets and its seats over HTTP. */
export class Venue implements Adapter {
  readonly services: RoomServices;
  readonly host: Host;
  readonly driver: Driver;
  readonly quotas: Quotas;
  readonly shown: RoomState;
  /** Absent if the game has built nothing ahead. */
  readonly warmth: Warmth | undefined;
  ticker: Ticker | undefined;
  /** Its one player is asking another lobby for a seat. */
  moving = false;
  /** Present while it opens. A stored match that cannot be shown leaves the cause here. */
  #opening: { misfit?: unknown } | undefined;
  #http: HttpSeats | undefined;
  #stamp: number | undefined;

  constructor(services: RoomServices, opening: Opening, host: Host) {
    this.services = services;
    this.host = host;
    this.quotas = new Quotas(services.limits);
    this.driver = new Driver(services, opening, this);
    this.shown = new RoomState(this.driver.match);
    if (opening.warmed !== undefined) this.warmth = new Warmth(opening.warmed);
  }

  get http(): HttpSeats {
    return (this.#http ??= new HttpSeats(this));
  }

  /** Resolves once the match is stored and shown, or has stopped. */
  async open(steps: readonly Step[]): Promise<{ misfit?: unknown }> {
    const seats = [...steps, ...this.driver.match.machine.state.seats];
    const visitors = seats.some((each) => "http" in each && each.http)
      ? this.http.restore(steps)
      : [];
    const opening = (this.#opening = {});
    await this.driver.ask({ type: "open", steps, visitors });
    this.#opening = undefined;
    return opening;
  }

  /** The visitor that a client is to be, once it is let in. */
  socketOf(client: Client, player: Player, { spectate, page }: CreateSettings): Socket {
    const { match } = this.driver;
    const spectating = willSpectate(match, player.id, spectate);
    const watches = spectating && player.id !== hostOf(match);
    const { messages, remarks } = this.quotas.of(player.id, match.visitors, watches);
    const openedAt = this.services.clock.now();
    const socket = { client, player, spectating, page, openedAt, waiting: 0, messages, remarks };
    client.userData = { venue: this, socket } satisfies Caller;
    return socket;
  }

  stop(): void {
    this.driver.stop();
    this.#http?.stop();
  }

  // The driver calls the rest.

  /** Compares and patches, in one synchronous step. */
  show(showing: Showing): void {
    const { match } = this.driver;
    if (this.ticker) this.#stamp = this.ticker.stamp(showing);
    try {
      this.shown.update(showing, this.services.notice);
    } catch (error) {
      // A stored match that cannot be shown is set aside, since another build may show it.
      if (!this.#opening || match.epoch === 1 || match.ended) throw error;
      this.#opening.misfit = error;
    } finally {
      this.#patch();
      for (const [visitor, sight] of showing.sights) {
        if (!isSocket(visitor)) this.http.show(visitor, sight);
      }
      if (showing.seatsChanged) {
        this.host.relist();
        this.warmth?.letGoIfDeserted(match);
      }
    }
    for (const { event, to } of showing.events) {
      const hearers = match.visitors.filter(({ seat }) => (to ?? seat) === seat);
      sendWide(event, (body) => this.host.tell("event", body, hearers.filter(isSocket)));
    }
  }

  check(showing: Showing): void {
    this.shown.check(showing);
  }

  isNearLimit(): boolean {
    return this.shown.isNearLimit();
  }

  say(line: ChatLine, to: Visitor[]): void {
    this.host.tell("chat", line, to.filter(isSocket));
  }

  dismiss(visitor: Visitor, why: Dismissal): void {
    if (isSocket(visitor)) this.host.kickClient(visitor.client.sessionId, CLOSE_CODES[why]);
    else this.http.dismiss(visitor);
  }

  gather(ahead: number): Inputs {
    return this.ticker?.gather(ahead) ?? {};
  }

  stalled(): void {
    this.shown.stall();
    this.#patch();
    this.host.stalled();
  }

  closed(why: Parameters<Adapter["closed"]>[0]): void {
    this.host.closed(why);
  }

  #patch(): void {
    const { driver } = this;
    try {
      this.shown.patch(this.#stamp);
    } catch (error) {
      // No later patch can be trusted, so the players are sent to the stored result.
      void driver.ask({ type: "fault", error }).then(() => driver.send({ type: "retire" }));
    }
  }
}
