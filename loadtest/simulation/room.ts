import { ClientState } from "@colyseus/core";
import { willSpectate } from "../../match/arrival.ts";
import type { Adapter } from "../../match/adapter.ts";
import { Driver } from "../../match/driver.ts";
import type { Opening, Player, Showing, Visitor } from "../../match/match.ts";
import { Quotas } from "../../match/rate-limit.ts";
import { HttpSeats } from "../../rooms/http-seats.ts";
import type { CreateSettings } from "../../match/record.ts";
import type { Caller, Venue } from "../../rooms/requests.ts";
import { RoomState } from "../../rooms/room-state.ts";
import { letIn } from "../../rooms/seating.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { isSocket, type Socket } from "../../rooms/socket.ts";
import type { Inputs } from "../../rules/contract.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import type { ChatLine, Dismissal } from "../../schema/protocol.ts";
import { Line } from "./line.ts";

interface Watcher {
  shown?(showing: Showing): void;
  gather?(): Inputs;
  closed(why: Parameters<Adapter["closed"]>[0]): void;
}

/**
 * A room with no Colyseus room around it. Its driver, its state and patches, its requests and its
 * seats over HTTP are the server's own.
 */
export class VirtualRoom implements Adapter, Venue {
  readonly services: RoomServices;
  readonly driver: Driver;
  readonly quotas: Quotas;
  readonly shown: RoomState;
  readonly http: HttpSeats;
  /** Resolves once the match is stored and shown, or the room has closed. */
  readonly opened: Promise<unknown>;
  moving = false;
  /** The journal's length at the last showing. */
  shownAt = 0;

  readonly #watcher: Watcher;
  readonly #lines = new Map<Visitor, Line>();
  #sessions = 0;

  constructor(services: RoomServices, opening: Opening, watcher: Watcher) {
    this.services = services;
    this.#watcher = watcher;
    this.quotas = new Quotas(services.limits);
    this.driver = new Driver(services, opening, this);
    this.shown = new RoomState(this.driver.match);
    this.http = new HttpSeats(this);
    const steps = "steps" in opening ? opening.steps : [];
    this.opened = this.driver.ask({ type: "open", steps, visitors: this.http.restore(steps) });
  }

  /** Resolves to a line that has the whole state, or to why there is none. */
  async join(player: Player, settings: CreateSettings = {}): Promise<Line | Refused> {
    const { driver, services } = this;
    const line = new Line(player.id, String(this.#sessions++), this.shown.serializer.handshake());
    const { client } = line;
    const socket: Socket = {
      client,
      player: { ...player },
      spectating: willSpectate(driver.match, player.id, settings.spectate),
      page: settings.page,
      openedAt: services.clock.now(),
      waiting: 0,
      ...this.quotas.of(player.id, driver.match.visitors),
    };
    client.userData = { room: this, socket } satisfies Caller;
    this.#lines.set(socket, line);
    const refusal = await letIn(services, driver, socket, { salts: settings.salt });
    if (refusal) return (this.#lines.delete(socket), refusal);
    client.state = ClientState.JOINED;
    client.raw(this.shown.serializer.getFullState(client));
    return line;
  }

  hangUp(line: Line): void {
    const { socket } = line.client.userData as Caller;
    line.close("dropped");
    if (this.#lines.delete(socket)) this.driver.send({ type: "leave", visitor: socket });
  }

  /** Answers nobody any more, as when its process has died. */
  stop(): void {
    this.driver.stop();
    this.http.stop();
    for (const line of this.#lines.values()) line.close("dropped");
    this.#lines.clear();
  }

  kickClient(session: string): void {
    for (const line of this.#lines.values())
      if (line.client.sessionId === session) this.hangUp(line);
  }

  show(showing: Showing): void {
    this.shownAt = this.driver.match.length;
    this.shown.update(showing, this.services.notice);
    this.#patch();
    for (const [visitor, sight] of showing.sights)
      if (!isSocket(visitor)) this.http.show(visitor, sight);
    this.#watcher.shown?.(showing);
  }

  isNearLimit(): boolean {
    return this.shown.isNearLimit();
  }

  check(showing: Showing): void {
    this.shown.check(showing);
  }

  say(line: ChatLine, to: Visitor[]): void {
    for (const visitor of to) this.#lines.get(visitor)?.hear("chat", line);
  }

  dismiss(visitor: Visitor, why: Dismissal): void {
    if (!isSocket(visitor)) return this.http.dismiss(visitor);
    this.#lines.get(visitor)?.close(why);
    this.#lines.delete(visitor);
  }

  gather(): Inputs {
    return this.#watcher.gather?.() ?? {};
  }

  stalled(): void {
    this.shown.state.stalled = true;
    this.#patch();
  }

  closed(why: Parameters<Adapter["closed"]>[0]): void {
    if (why === "finished") for (const line of this.#lines.values()) line.close(why);
    if (why !== "falling") this.stop();
    this.#watcher.closed(why);
  }

  #patch(): void {
    this.shown.serializer.applyPatches(Array.from(this.#lines.values(), ({ client }) => client));
  }
}
