import type { AuthContext } from "@colyseus/core";
import type { Envelope } from "../schema/envelope.ts";
import type { Game } from "./game.ts";
import type { Opening } from "./match/opening.ts";
import type { Runner } from "../match/driver.ts";
import type { Scheduler } from "./scheduler.ts";
import type { RunnerServices } from "../match/services.ts";
import type { SeatReply, SeatRequest } from "./seats/http/request.ts";
import type { Player, Socket } from "./socket.ts";

export type { Log, Meter } from "../match/services.ts";
export type { Opening, Player };

/** A room as the rest of the server sees it. */
export interface OpenRoom {
  readonly runner: Runner;
  readonly sockets: readonly Socket[];
  readonly state: Envelope;
  /** Takes a player's seat away and closes their sockets. */
  removePlayer(player: string): Promise<string | undefined>;
  overHttp(request: SeatRequest): Promise<SeatReply>;
  /** Another process has the match. */
  surrender(): void;
}

/** Which process has a match's room. A match that is "closed" is finished, or never was. */
export type Whereabouts = "here" | "elsewhere" | "closed";

/** What the application around the server has asked to take part in. */
export interface Application {
  /** What to journal with a person's seat. Throws a `ServerError` that refuses them. */
  seatData?(player: string, game: string): Promise<unknown>;
  /** Hears of turns that begin without their player. `end` may name a turn that it never heard of. */
  turns?: {
    begin(turn: { id: string; player: string; deadline: number | undefined }): void;
    end(id: string, player: string): void;
  };
}

/** All that rooms need of the process around them. */
export interface RoomServices extends RunnerServices, Application {
  scheduler: Scheduler;
  /** The rooms that are open or opening in this process, by match id. */
  rooms: Map<string, OpenRoom>;
  /** The operator's word to everyone, or empty. */
  notice: string;
  /** Who is asking. Throws a `ServerError` for a bad token or a banned player. */
  identify(token: string | undefined, context: AuthContext): Promise<Player>;
  /** Stores a guest's new name. Absent where an application's own login names the players. */
  rename?: (player: Player, name: string) => Promise<unknown>;
  /** Throws a `ServerError` if the player may not begin another match. */
  allowNewMatch(player: Player): Promise<void>;
  mapsOf(game: Game): Record<string, string>;
  /** Opens a room in this process. A new match's people get their seat data first. */
  open(opening: Opening): Promise<void>;
  /**
   * Makes sure that some process has a room for the match, and throws a `ServerError` if none can
   * just now. The room may fall asleep again at any moment: a caller who finds it so asks again.
   */
  wake(id: string): Promise<Whereabouts>;
  /** Wakes a match that sleeps at this named table, if there is one. */
  wakeTable(table: string): Promise<void>;
  /** What `open` was given for this room id. Nothing that a client sends can restore a match. */
  takeOpening(id: string): Opening | undefined;
}
