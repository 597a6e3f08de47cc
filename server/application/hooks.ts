// What an application gives to `mount`, `serve` or `serve --hooks`, and what it gets back.
import type { MatchSummary } from "../../schema/api.ts";

/** What a request brings to show who sends it. */
export interface Credentials {
  /** From the header `Authorization: Bearer`. */
  token: string | undefined;
  /** Without the cookies, if a page of another origin sent the request. */
  headers: Headers;
}

export interface Identity {
  /** The same at each visit, and public: 1 to 128 letters, digits and `_ . : @ | -`. */
  id: string;
  name: string;
}

export interface TurnEvent {
  /** The match. */
  id: string;
  player: string;
  /** Milliseconds since 1970; undefined if the player may take any time. */
  deadline: number | undefined;
}

export interface MatchEndEvent {
  id: string;
  game: string;
  /** By seat. */
  seats: MatchSummary["seats"];
  outcome: NonNullable<MatchSummary["outcome"]>;
  /** Whether it counted for ratings and leaderboards. */
  rated: boolean;
}

export interface ScoreEvent {
  /** The arena. */
  id: string;
  /** Names the life that has ended. It is the same in a repeated call, and in no other. */
  life: string;
  game: string;
  player: string;
  name: string;
  score: number;
  /** Whether it counted for the leaderboard. */
  rated: boolean;
}

/** Each may return a promise. One that throws or hangs holds up no match. */
export interface Hooks {
  /** Takes the place of guest tokens. Undefined refuses the request. */
  identify?(credentials: Credentials): Identity | undefined | Promise<Identity | undefined>;
  /**
   * JSON that is journaled with a person's seat, and that rules read as `match.seatData(seat)`.
   * Throw a `Refusal` to turn the player away with its message.
   */
  seatData?(seat: { player: string; game: string }): unknown;
  /** A player is awaited and not looking. Called like `onMatchEnd`, but only while the turn lasts. */
  onTurn?(turn: TurnEvent): unknown;
  /**
   * Called until it has succeeded once, across crashes, and so perhaps more than once. Never for a
   * match that was played on from a replay, or whose seed a client chose.
   */
  onMatchEnd?(match: MatchEndEvent): unknown;
  /** A person's life in an arena has ended with a score. Called like `onMatchEnd`. */
  onScore?(score: ScoreEvent): unknown;
}

export const HOOK_NAMES = ["identify", "seatData", "onTurn", "onMatchEnd", "onScore"] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export interface OpenSettings {
  /** Its name. */
  game: string;
  /** In the order of their seats. */
  players: Identity[];
  options?: object;
  /** False lists the match, and rates it if the game rates its options. Default: true. */
  private?: boolean;
  /** Fixes every random draw. The match is then private. */
  seed?: string;
  /** Starts it now. By default a match with a short clock waits until all its players have come. */
  start?: boolean;
  /** The match is never abandoned for want of players. */
  standing?: boolean;
}

/** Opens a match with these players seated. Rejects with a `Refusal` that says why it cannot. */
export type Open = (settings: OpenSettings) => Promise<{ id: string }>;
