import type { Entry, Halt } from "../rules/journal.ts";
import type { Result } from "../rules/replay/file.ts";
import type { MatchTime, Journal, MatchRecord, OpenMatch, Verdict } from "../match/stored.ts";
import type { ListedMatch, MatchSummary, Ranking } from "../schema/api.ts";
import type { Allowance, Creator } from "./allowance.ts";
import type { StoredWrite } from "./batches.ts";
import type { Builds } from "./builds.ts";
import type { FinishedPages } from "./finished.ts";
import type { Outbox } from "./outbox.ts";
import type { Players } from "./players.ts";

export interface StoreSettings {
  /** The folder of the SQLite database. With neither this nor `database`, nothing is kept. */
  data?: string;
  /** A PostgreSQL URL, which takes the place of `data`. */
  database?: string;
  /** False is for tests: a commit to SQLite then survives a killed process, but not a power cut. */
  fsync?: boolean;
  /** A write that would create a match beyond it is "fenced", and stores nothing. */
  allowance?: Allowance;
  /** This process's name among the owners of matches. It must be new at each start. */
  owner?: string;
  /** Another process has claimed a match of this one's, which may be too idle to find out. */
  onLost?: (id: string) => void;
  /** Owners that seem dead by other signs. They lose their lease once they miss one renewal. */
  suspects?: () => readonly string[];
  /** A match that this process claimed could not be read, and is set aside. */
  onDamage?: (id: string, reason: string) => void;
}

export interface FinishedMatch {
  record: MatchRecord;
  entries: Entry[];
  result: Result;
}

/** What anyone may look up, and the name under which it stands. */
export interface Records extends Players {
  summary(id: string): Promise<MatchSummary | undefined>;
  /** Undefined while the match is not over, and for an arena. */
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
  /** The unfinished matches at named tables in which this player has a seat, newest first. */
  tablesOf(player: string): Promise<MatchRecord[]>;
  rankingsOf(player: string): Promise<Ranking[]>;
  /** It leaves out the banned, ratings that have met too few opponents, and those with no score. */
  leaderboard(
    game: string,
    by: "rating" | "score",
    limit: number,
    kind?: string,
  ): Promise<Ranking[]>;
}

export interface Waiting {
  awaited: number[] | "anyone";
  /** Until the deadline, if there is one. */
  msLeft?: number;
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
  /** The sentence that tells a player why they may not create a match now, if they may not. */
  overAllowance(creator: Creator): Promise<string | undefined>;
  /** Deletes what was charged before today. */
  forgetSpending(): Promise<void>;
}

export interface Claimed extends OpenMatch {
  /** Call `reinstate` once it has a room. */
  wasSetAside?: true;
}

export interface SetAsideMatch {
  id: string;
  /** Milliseconds since 1970. */
  since: number;
  /** For how long servers have run since. */
  forMs: number;
  reason: string;
}

/** Matches that could not be rebuilt. They are left as they are, and their time stands still. */
export interface SetAsideMatches {
  /** This process lets go of the match, and never claims it again. Other processes may. */
  setAside(id: string, epoch: number, reason: string): Promise<void>;
  reinstate(id: string): Promise<void>;
  /** Oldest first. */
  setAsideMatches(limit: number): Promise<SetAsideMatch[]>;
  countSetAside(): Promise<number>;
  /** Ends it without its rules or its journal. False if it is not set aside. */
  endSetAside(id: string, reason: Halt, announced?: boolean): Promise<boolean>;
  /** Every entry of a match that has just been claimed, in case its snapshot is at fault. */
  journalOf(id: string): Promise<Entry[]>;
}

export interface Sleeper {
  id: string;
  game: string;
  /** The players' names. */
  seats: string[];
  wakesInMs: number | null;
}

/** Matches that have no room and no owner. A write with `sleep` makes one. */
export interface Sleepers {
  /** Claims a sleeping match, or says why not. One that is "held" has a room, or soon will. */
  wake(id: string): Promise<Claimed | "held" | "set aside" | "closed">;
  /** Claims matches whose time has come, and earlier if there are many. */
  wakeDue(limit: number): Promise<Claimed[]>;
  /** The id of a match that fell asleep with this `table`. */
  asleepAtTable(table: string): Promise<string | undefined>;
  /** The public lobbies that sleep, from the one that was left last. */
  listedAsleep(limit: number): Promise<ListedMatch[]>;
  countAsleep(): Promise<number>;
  /** Those that wake soonest. */
  asleep(limit: number): Promise<Sleeper[]>;
}

/** One contract for SQLite and PostgreSQL. Appends of many rooms share a transaction. */
export interface Store extends Journal, Records, Upkeep, Sleepers, SetAsideMatches {
  append(write: StoredWrite): Promise<Verdict>;
  /**
   * Takes over matches that are awake and whose owner is gone, and raises their epoch: all of them, or among
   * several processes a fair share. One call at a time. A match is open until
   * its room has called `close`, so one that has just finished is among them.
   */
  claim(): Promise<Claimed[]>;
  /**
   * Call it every `BEAT_MS`, one call at a time. Matches' time passes only while some process is
   * `serving`: able to take moves and to let players in. `times` are of matches whose own time has
   * not kept step with that.
   */
  beat(serving: boolean, times?: readonly MatchTime[]): Promise<void>;
  /** What each of the player's unfinished matches is waiting for, by id. */
  turnsOf(player: string): Promise<Map<string, Waiting>>;
  /** Gives the space of deleted matches back to the system, as far as that is `quick`. */
  shrink(quick: boolean): Promise<void>;
  /** Whether this process may still tick and admit. */
  holdsLease(): boolean;
  /** The processes that have a lease. */
  owners(): Promise<string[]>;
  readonly builds: Builds;
  readonly outbox: Outbox;
  /** Signs guest tokens. It is made once, and is the same for every process on this store. */
  readonly tokenKey: Uint8Array;
  /** Why writes are failing, while they are. */
  trouble(): string | undefined;
  /** Waits for pending commits, gives up this process's matches, and disconnects. */
  shutdown(): Promise<void>;
}
