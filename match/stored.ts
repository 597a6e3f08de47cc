import type { Readers } from "../rules/channels.ts";
import type { Entry, Header } from "../rules/journal.ts";
import type { Result } from "../rules/replay/file.ts";
import type { Phase } from "../rules/state.ts";
import type { ListedMatch, SeatSummary } from "../schema/api.ts";
import type { ChatLine } from "../schema/protocol.ts";

/** What is fixed when a match is created. Only `id`, `createdAt` and `header` enter its replay. */
export interface MatchRecord {
  id: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  header: Header;
  /** Empty for a match that the server opened. */
  creator: string;
  /** The creator hosts without a seat. */
  creatorWatches: boolean;
  private: boolean;
  table: string;
  /** Equal for matches that `joinOrCreate` may swap for each other; empty for none. */
  matchmakingKey: string;
  /** Public, unseeded, hosted from a seat and with options that its game rates: rated unless a bot joins. */
  ratable: boolean;
  /** The rating that it counts for. Absent for that of the default options. */
  kind?: string;
  /** Besides the host's asking: when seats are full, all who hold one have come, or enough are held. */
  starts: "full" | "arrived" | "seated" | "asked";
  /** The match is never abandoned for want of players. */
  standing?: true;
  /** It never ends, and its journal is cut. If it is `ratable`, its scores go on the board. */
  arena?: true;
  /** The match whose players agreed on this one. */
  rematchOf?: string;
}

/** A match's own time, where the store cannot know it from its last write. */
export interface MatchTime {
  id: string;
  epoch: number;
  at: number;
}

export interface Snapshot {
  format: number;
  /** How many entries it stands for. */
  entries: number;
  state: string;
}

/** A line of chat as the server keeps it. Nobody is told its `number` or its `readers`. */
export interface StoredLine extends ChatLine {
  number: number;
  /** Absent if everyone reads it. */
  readers?: Exclude<Readers, "everyone">;
}

/** Its moments are in the match's time. */
export interface Sleep {
  /** When something happens even if nobody comes. */
  wakeAt?: number;
  /** Since when nobody has come. */
  aloneSince: number;
  /** Since when each absent player has been away, in a started match of a game with `awayMs`. */
  awaySince?: [player: string, at: number][];
  /** The named table at which matchmaking would find it. */
  table?: string;
  /** Present for a public lobby that stays among the open tables. */
  listed?: ListedMatch;
}

/** A player is awaited and not looking or, with `over`, no longer awaited. It replaces their last. */
export interface Reminder {
  player: string;
  /** Milliseconds since 1970. */
  deadline?: number;
  over?: true;
}

/** One batch of one match. All of it is committed, or none. */
export interface Write {
  id: string;
  /** The epoch under which the room holds the match; 1 for its creator. */
  epoch: number;
  /** The number of the first of `entries`, counted from 0. */
  first: number;
  /** May be empty in the write that creates the match. */
  entries: Entry[];
  /** The match's time, when its deadline passes on that scale, and who has yet to move. */
  time?: { at: number; dueAt?: number; awaited?: readonly number[] | "anyone" };
  /** Creates the match, owned by this process. */
  record?: MatchRecord;
  /** With `record`: the creator's address, whose budget of stored bytes the match counts against. */
  address?: string;
  /** Present whenever the phase, a seat or a name has changed. `left` seats are out. */
  roster?: { phase: Phase; seats: (SeatSummary & { left: boolean; wasBot?: true })[] };
  /** The build that the match has moved onto. */
  build?: string;
  snapshot?: Snapshot;
  /** With `snapshot`: the entries that it stands for are deleted, so it is the only copy. */
  cut?: true;
  /** What people scored whose lives in an arena end with these entries. */
  scores?: { player: string; name: string; score: number }[];
  /** With `scores`: the game's rules say that a lower score is the better one. */
  lowestWins?: boolean;
  /** Present in the last write, which also has the roster. It updates the ratings if `rated`. */
  ending?: {
    result: Result;
    rated: boolean;
    at: number;
    /** By seat, from 1, or null for one that is not judged. Absent for a match ended without its rules. */
    places?: (number | null)[];
    /** The game's rules say that a lower score is the better one. */
    lowestWins?: boolean;
    /** It began at a position, or a client chose its seed, so its result has earned nothing. */
    practice?: boolean;
    /** The application is to be told. */
    announced?: boolean;
  };
  /** New lines of chat, and the numbers of those that are no longer kept. */
  chat?: { add: StoredLine[]; drop: number[] };
  /** Only where the application has `onTurn`. */
  reminders?: Reminder[];
  /** The room lets go of the match, which falls asleep. The write has its `time`. */
  sleep?: Sleep;
  /**
   * It counts as committed once it would outlive the process, and is synced within a second. For
   * ticks. A write that creates, ends or lets go of a match always waits for its sync.
   */
  unsynced?: true;
}

/** A match as a room takes it up again. */
export interface OpenMatch {
  record: MatchRecord;
  epoch: number;
  snapshot?: Snapshot;
  /** The entries after the snapshot; all of them without one. */
  entries: Entry[];
  /** The match's time now. Without it, time goes on from the last entry. */
  at?: number;
  /** Its last write had no deadline running. */
  untimed?: true;
  /** Present if the match has been asleep. */
  aloneSince?: number;
  awaySince?: Sleep["awaySince"];
  /** Oldest first. */
  chat?: StoredLine[];
  /** The id of the match that its players agreed on. */
  rematch?: string;
  /** Present if the match is over. */
  result?: Result;
}

export type Verdict = "committed" | "fenced";

/** The store as rooms use it. */
export interface Journal {
  /**
   * Resolves once the write is committed, or with "fenced" if another owner has the match. If it
   * rejects, the write may still have happened: sending the same write again is always safe.
   */
  append(write: Write): Promise<Verdict>;
  /** A finished match's room has closed, so no process need open it again. */
  close(id: string, epoch: number): Promise<void>;
}
