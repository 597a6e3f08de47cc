import type { AuthContext } from "@colyseus/core";
import type { Driver } from "../match/driver.ts";
import type { Opening, Player, Recovered } from "../match/match.ts";
import type { DriverServices } from "../match/services.ts";
import type { MatchRecord } from "../match/stored.ts";
import type { Halt } from "../rules/journal.ts";
import type { Refused } from "../rules/text/refusals.ts";
import type { Turn } from "../schema/api.ts";
import type { EnvelopeData } from "../schema/envelope.ts";
import type { Game } from "../match/game.ts";
import type { NewMatch } from "../match/record.ts";
import type { Scheduler } from "./scheduler.ts";

export type { Log, Meter } from "../match/services.ts";
export type { Player };

/** What the HTTP API asks of the room that holds a seat. */
export interface SeatRequest {
  type: "join" | "turn" | "hangUp" | "move" | "resign" | "start" | "addBot";
  player: Player;
  body?: unknown;
  /** How long `turn` may wait for the player's turn or the end. */
  waitMs?: number;
}

/** `gone` says that nothing was done, and that the match must be looked for again. */
/** `isNews` says that the turn has actions, out of turn, of which the seat had not been told. */
export interface SeatAnswer {
  turn?: Turn;
  isNews?: boolean;
}

export type SeatReply = SeatAnswer | { refusal: Refused; status?: number } | { gone: true };

/** A match as an operator sees it: no more than any spectator knows, and who is connected. */
export interface Inspection {
  clients: {
    sessionId: string;
    player: string;
    name: string;
    spectating: boolean;
    elapsedTime: number;
  }[];
  state: EnvelopeData;
}

/** What any process may ask of a match's room. Arguments and results are plain data. */
export interface RoomCalls {
  overHttp(request: SeatRequest): Promise<SeatReply>;
  holdSeat(player: string): boolean;
  halt(reason: Halt): Promise<Refused | undefined>;
  /** Takes a player's seat away and closes their sockets. */
  removePlayer(player: string): Promise<Refused | undefined>;
  inspect(): Inspection;
}

/** A room as the rest of its process sees it. */
export interface OpenRoom extends RoomCalls {
  readonly driver: Driver;
  /** Another process has the match. */
  surrender(): void;
}

/** Which process has a match's room. A match that is "closed" is finished, or never was. */
export type Whereabouts = "here" | "elsewhere" | "closed";

/** What the application around the server has asked to take part in. */
export interface Application extends Pick<DriverServices, "reminds"> {
  /** What to journal with a person's seat. Throws a `ServerError` that refuses them. */
  seatData?(player: string, game: string): Promise<unknown>;
}

/** All that rooms need of the process around them. */
export interface RoomServices extends DriverServices, Application {
  scheduler: Scheduler;
  /** The rooms that are open or opening in this process, by match id. */
  rooms: Map<string, OpenRoom>;
  /** The operator's word to everyone, or empty. */
  notice: string;
  /** Why the process is unwell, while it is. */
  trouble(): string | undefined;
  /** Who is asking. Throws a `ServerError` for a bad token or a banned player. */
  identify(token: string | undefined, context: AuthContext): Promise<Player>;
  /** What a request's limits count against, where the server knows. */
  addressOf(context: AuthContext): string | undefined;
  /** Stores a guest's new name. Absent where an application's own login names the players. */
  rename?: (player: Player, name: string) => Promise<unknown>;
  /** Throws a `ServerError` if the player may not begin another match. */
  allowNewMatch(player: Pick<Player, "id">, address?: string): Promise<void>;
  mapsOf(game: Game): Record<string, string>;
  /** Makes a match, with a room in this process, and resolves to its id. */
  create(match: NewMatch): Promise<string>;
  /** Gives a stored match a room in this process. */
  resume(match: Recovered): Promise<void>;
  /**
   * Makes sure that some process has a room for the match, and throws a `ServerError` if none can
   * just now. The room may fall asleep again at any moment: a caller who finds it so asks again.
   */
  wake(id: string): Promise<Whereabouts>;
  /** The unfinished matches at named tables in which this player has a seat, newest first. */
  tablesOf(player: string): Promise<MatchRecord[]>;
  /** Wakes a match that sleeps at this table, if there is one. */
  wakeTable(table: string): Promise<void>;
  /**
   * Wakes the match and calls its room, on whichever process that is. Rejects with `NoSuchRoom` if it
   * is closed, and with `Unanswered` if the call may or may not have been carried out within `ms`.
   */
  call<Method extends keyof RoomCalls>(
    id: string,
    method: Method,
    args: Parameters<RoomCalls[Method]>,
    ms?: number,
  ): Promise<Awaited<ReturnType<RoomCalls[Method]>>>;
  /** What `create` or `resume` has for this room id. Nothing that a client sends can restore a match. */
  takeOpening(id: string): Opening | undefined;
}

export class NoSuchRoom extends Error {
  override name = "NoSuchRoom";
}

export class Unanswered extends Error {
  override name = "Unanswered";
}
