import type { Entry } from "../../rules/journal.ts";
import type { Result } from "../../rules/replay/file.ts";
import type { Journal, MatchRecord, OpenMatch } from "../../rooms/match/store.ts";
import type { MatchSummary, Standing } from "../../schema/api.ts";
import type { FinishedPages } from "./finished.ts";

export interface StoreSettings {
  /** The folder of the SQLite database. With neither this nor `database`, nothing is kept. */
  data?: string;
  /** A PostgreSQL URL, which takes the place of `data`. */
  database?: string;
  /** Whether a commit to SQLite must survive a power cut, and not only a killed process. */
  fsync?: boolean;
  /** This process's name among the owners of matches. It must be new at each start. */
  owner?: string;
  /** Another process has claimed a match of this one's, which may be too idle to find out. */
  onLost?: (id: string) => void;
}

export interface FinishedMatch {
  record: MatchRecord;
  entries: Entry[];
  result: Result;
}

/** What anyone may look up, and the name under which it stands. */
export interface Records {
  summary(id: string): Promise<MatchSummary | undefined>;
  /** Undefined while the match is not over. */
  finished(id: string): Promise<FinishedMatch | undefined>;
  /** The same, for a journal that may be too long to hold at once. */
  finishedPages(id: string): Promise<FinishedPages | undefined>;
  /** The unfinished matches in which the player is still seated or hosts, newest first. */
  unfinishedOf(player: string, limit: number): Promise<MatchSummary[]>;
  /** Finished matches that had started, newest first. `before` is an `endedAt`. */
  historyOf(
    player: string,
    page: { withPrivate: boolean; before?: number; limit: number },
  ): Promise<MatchSummary[]>;
  /** Shows a player's new name on the leaderboards. Past matches keep the old one. */
  rename(player: string, name: string): Promise<void>;
  standingsOf(player: string): Promise<Standing[]>;
  leaderboard(game: string, by: "rating" | "score", limit: number): Promise<Standing[]>;
}

export interface Ban {
  player: string;
  reason: string;
  /** Milliseconds since 1970. */
  at: number;
}

/** What the operator decides. */
export interface Upkeep {
  bans(): Promise<Ban[]>;
  ban(ban: Ban): Promise<void>;
  unban(player: string): Promise<void>;
  /** Empty for none. */
  notice(): Promise<string>;
  postNotice(text: string): Promise<void>;
  /** Changes whenever the bans or the notice do. */
  revision(): Promise<string>;
  /** Deletes up to `limit` closed matches, oldest first, and says how many. Ratings stay. */
  forget(endedBefore: number, limit: number): Promise<number>;
}

/** One contract for SQLite and PostgreSQL. Appends of many rooms share a transaction. */
export interface Store extends Journal, Records, Upkeep {
  /**
   * Takes over open matches whose owner is gone, and raises their epoch: all of them, or among
   * several processes a fair share. One call at a time. A match is open until
   * its room has called `close`, so one that has just finished is among them.
   */
  claim(): Promise<OpenMatch[]>;
  /** Whether this process may still tick and admit. */
  holdsLease(): boolean;
  /** The processes that have a lease. */
  owners(): Promise<string[]>;
  /** Signs guest tokens. It is made once, and is the same for every process on this store. */
  readonly tokenKey: Uint8Array;
  /** Why writes are failing, while they are. */
  trouble(): string | undefined;
  /** Waits for pending commits, gives up this process's matches, and disconnects. */
  shutdown(): Promise<void>;
}
