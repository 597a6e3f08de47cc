import type { AuthContext } from "@colyseus/core";
import type { BotTask } from "../rules/bots/bot.ts";
import type { Step } from "../rules/journal.ts";
import type { Machine } from "../rules/machine.ts";
import type { Game } from "./game.ts";
import type { MatchRoom } from "./match-room.ts";
import type { Journal, MatchRecord, OpenMatch } from "./match/store.ts";

export interface Player {
  id: string;
  name: string;
}

/** A stored match, played up to its last entry by the version of the game that began it. */
export interface Recovered extends OpenMatch {
  game: Game;
  machine: Machine;
}

/** A match to take up again, or a new one with its first steps. */
export type Opening = Recovered | { record: MatchRecord; steps: Step[] };

export interface RoomLimits {
  /** From one player to one match, on average. */
  messagesPerSecond: number;
  messageBurst: number;
  /** Chat lines, renames and changes to the lobby, likewise. */
  remarksPerSecond: number;
  remarkBurst: number;
  /** What a socket may leave unread. */
  backlogBytes: number;
  spectators: number;
  matchMs: number;
  matchEntries: number;
  /** With nobody connected, an unfinished match is abandoned after this long. */
  abandonMs: number;
  /** A public lobby gives up the seat of someone who has been away this long. */
  lobbyAwayMs: number;
  /** Strangers are no longer sent to a lobby whose host has kept others waiting this long. */
  lobbyIdleMs: number;
  /** A finished match's room stays open this long with nobody in it, */
  emptyMs: number;
  /** and at most this long. */
  lingerMs: number;
}

export const ROOM_LIMITS: RoomLimits = {
  messagesPerSecond: 150,
  messageBurst: 300,
  remarksPerSecond: 1,
  remarkBurst: 40,
  backlogBytes: 2 * 1024 * 1024,
  spectators: 200,
  matchMs: 24 * 3_600_000,
  matchEntries: 500_000,
  abandonMs: 600_000,
  lobbyAwayMs: 60_000,
  lobbyIdleMs: 120_000,
  emptyMs: 15_000,
  lingerMs: 1_800_000,
};

export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

/** Told of each thing that an operator may want counted. It is on the hot path. */
export interface Meter {
  moves(game: string, count: number): void;
  refusal(game: string): void;
  commit(ms: number): void;
  tick(game: string, ms: number): void;
  sent(bytes: number): void;
  received(bytes: number): void;
}

/** All that rooms need of the process around them. */
export interface RoomServices {
  journal: Journal;
  limits: RoomLimits;
  log: Log;
  meter?: Meter;
  /** The rooms that are open or opening in this process, by match id. */
  rooms: Map<string, MatchRoom>;
  /** The operator's word to everyone, or empty. */
  notice: string;
  /** Who is asking. Throws a `ServerError` for a bad token or a banned player. */
  identify(token: string | undefined, context: AuthContext): Promise<Player>;
  /** Throws a `ServerError` if the player may not begin another match. */
  allowNewMatch(player: Player): Promise<void>;
  /** Whether this process may tick and admit. */
  holdsLease(): boolean;
  /** Why the process is unwell, while it is. Players may then be unable to join. */
  trouble(): string | undefined;
  mapsOf(game: Game): Record<string, string>;
  /**
   * A searching bot's move, from another thread; undefined if too many are waiting. A move that is
   * no longer `wanted` may come as undefined.
   */
  think(game: Game, task: BotTask, wanted: () => boolean): Promise<unknown> | undefined;
  /** Opens a room in this process. */
  open(opening: Opening): Promise<void>;
  /** What `open` was given for this room id. Nothing that a client sends can restore a match. */
  takeOpening(id: string): Opening | undefined;
}
