import type { BotTask } from "../bots/bot.ts";
import type { Game } from "./game.ts";
import type { RoomLimits } from "./limits.ts";
import type { Match, RematchPlan } from "./match.ts";
import type { Journal, MatchRecord } from "./stored.ts";

/** Time as a match is given it. The simulation has its own. */
export interface Time {
  /** Milliseconds that never step back or jump. Every duration is measured with this. */
  now(): number;
  /** Milliseconds since 1970, for dates alone. */
  date(): number;
  /** Returns the function that cancels the call. */
  after(ms: number, ring: () => void): () => void;
}

export function sleep(time: Time, ms: number): Promise<void> {
  return new Promise((resume) => time.after(ms, resume));
}

export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export function logStay(
  log: Log,
  match: string,
  { build, message }: { build: string; message: string },
): void {
  log.error({ match, build }, `the match stays on its build, since the upgrade fails: ${message}`);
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

/** Work that calls a game's code. */
export interface Guarded<Value> {
  /** Whose turn on the thread it takes, and the match that it is for, if any. */
  owner: string;
  match?: string;
  /** It may wait a few milliseconds for more work to join it. */
  readonly mayWait?: boolean;
  /** Work that can give way does so once it no longer `hasTime`. */
  run(hasTime: () => boolean): Value;
  /** Called if `run` was cut off, at any point. It may then be run again. */
  undo?(): void;
}

/** Runs the work in its owner's turn. Rejects with what it throws, or if it will not return. */
export type Guard = <Value>(work: Guarded<Value>) => Promise<Value>;

/** All that a driver needs of the process around it. */
export interface DriverServices {
  clock: Time;
  journal: Journal;
  limits: RoomLimits;
  log: Log;
  meter?: Meter;
  guard: Guard;
  /** What to wait for before other work for this owner, if anything. Absent where work takes no time. */
  scheduler?: { turn(owner: string): Promise<void> | undefined };
  /** Its showings do not travel, so there is no limit to how often they come. */
  showsAtOnce?: true;
  /** The application is to hear of turns. */
  reminds?: boolean;
  /** Whether this process may tick and admit. */
  holdsLease(): boolean;
  /** With the store away nobody can move, and with Redis away nobody can join. */
  outage(): Match["trouble"];
  /**
   * A searching bot's move, from another thread; undefined if too many are waiting. A move that is
   * no longer `wanted` may come as undefined.
   */
  think(
    game: Game,
    task: BotTask,
    wanted: () => boolean,
    match: MatchRecord,
  ): Promise<unknown> | undefined;
  /** Opens the match that follows, and resolves to its id. Rejects with a `Refusal` for its players. */
  rematch(record: MatchRecord, plan: RematchPlan): Promise<string>;
}
