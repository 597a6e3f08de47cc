import { ClientState } from "@colyseus/core";
import type { Driver } from "../../match/driver.ts";
import type { Opening, Player, Showing } from "../../match/match.ts";
import type { CreateSettings } from "../../match/record.ts";
import type { HttpSeats } from "../../rooms/http-seats.ts";
import { letIn } from "../../rooms/seating.ts";
import type { RoomServices } from "../../rooms/services.ts";
import type { Socket } from "../../rooms/socket.ts";
import { Venue, type Caller, type Host } from "../../rooms/venue.ts";
import type { Inputs } from "../../rules/contract.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import { CLOSE_CODES, type Dismissal } from "../../schema/protocol.ts";
import { Line } from "./line.ts";

interface Watcher extends Pick<Host, "closed"> {
  shown?(showing: Showing): void;
  gather?(): Inputs;
}

/** Stands in for the Colyseus room around a venue. All within that is the server's own. */
export class VirtualRoom implements Host {
  readonly venue: Venue;
  readonly driver: Driver;
  readonly http: HttpSeats;
  /** Resolves once the match is stored and shown, or the room has closed. */
  readonly opened: Promise<unknown>;
  /** The journal's length at the last showing. */
  shownAt = 0;

  readonly #watcher: Watcher;
  /** By session. */
  readonly #lines = new Map<string, Line>();
  #sessions = 0;

  constructor(services: RoomServices, opening: Opening, watcher: Watcher) {
    const venue = (this.venue = new Venue(services, opening, this));
    this.driver = venue.driver;
    this.http = venue.http;
    this.#watcher = watcher;
    venue.gather = () => watcher.gather?.() ?? {};
    venue.show = (showing) => {
      this.shownAt = this.driver.match.length;
      Venue.prototype.show.call(venue, showing);
      watcher.shown?.(showing);
    };
    this.opened = venue.open("steps" in opening ? opening.steps : []);
  }

  /** Resolves to a line that has the whole state, or to why there is none. */
  async join(player: Player, settings: CreateSettings = {}): Promise<Line | Refused> {
    const { driver, services, shown } = this.venue;
    const line = new Line(player.id, String(this.#sessions++), shown.serializer.handshake());
    const { client } = line;
    const socket = this.venue.socketOf(client, { ...player }, settings);
    this.#lines.set(client.sessionId, line);
    const refusal = await letIn(services, driver, socket, { salts: settings.salt });
    if (refusal) return (this.#lines.delete(client.sessionId), refusal);
    client.state = ClientState.JOINED;
    client.raw(shown.serializer.getFullState(client));
    return line;
  }

  hangUp(line: Line, why: NonNullable<Line["closed"]> = "dropped"): void {
    const { sessionId, userData } = line.client;
    line.close(why);
    if (!this.#lines.delete(sessionId)) return;
    this.driver.send({ type: "leave", visitor: (userData as Caller).socket });
  }

  /** Answers nobody any more, as when its process has died. */
  stop(): void {
    this.venue.stop();
    for (const line of this.#lines.values()) line.close("dropped");
    this.#lines.clear();
  }

  kickClient(session: string, code: number): void {
    const line = this.#lines.get(session);
    const why = Object.entries(CLOSE_CODES).find(([, each]) => each === code)?.[0];
    if (line) this.hangUp(line, why as Dismissal | undefined);
  }

  tell(type: string, body: unknown, to: Socket[]): void {
    for (const { client } of to) client.send(type, body);
  }

  relist(): void {}

  stalled(): void {}

  closed(why: Parameters<Host["closed"]>[0]): void {
    if (why === "finished") for (const line of this.#lines.values()) line.close(why);
    if (why !== "falling") this.stop();
    this.#watcher.closed(why);
  }
}
