import type { BotTask } from "../bots/bot.ts";
import type { Game } from "../rooms/game.ts";
import type { RoomLimits } from "./limits.ts";
import type { Clock } from "../rooms/system-time.ts";
import type { Scheduler } from "../rooms/scheduler.ts";
import type { Journal, MatchRecord } from "./stored.ts";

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

/** All that a runner needs of the process around it. */
export interface RunnerServices {
  clock: Clock;
  journal: Journal;
  limits: RoomLimits;
  log: Log;
  meter?: Meter;
  /** Absent where work takes no time, as in the simulation. */
  scheduler?: Scheduler;
  /** Whether this process may tick and admit. */
  holdsLease(): boolean;
  /** Why the process is unwell, while it is. Players may then be unable to join. */
  trouble(): string | undefined;
  /** Whether that trouble is the store's, so that even those who are connected cannot move. */
  storeIsAway(): boolean;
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
}
