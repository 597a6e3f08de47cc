// A match's whole life, as data. `handle` changes it, and nothing else does.
import type { BotTask } from "../bots/bot.ts";
import type { Game, Pace } from "./game.ts";
import type { Channel } from "../rules/channels.ts";
import { isRealTime, type Inputs, type Seat } from "../rules/contract.ts";
import { DigestBudget } from "../rules/digest.ts";
import type { Level, Step } from "../rules/journal.ts";
import type { Shown } from "../rules/log.ts";
import type { Machine } from "../rules/machine.ts";
import type { Emitted } from "../rules/referee.ts";
import type { SeatState } from "../rules/state.ts";
import type { Refused } from "../rules/text/refusals.ts";
import type { ChatLine, Dismissal, PageState } from "../schema/protocol.ts";
import type { RoomLimits } from "./limits.ts";
import type { Sight } from "../rules/sight.ts";
import type { MatchRecord, OpenMatch, StoredLine, Write } from "./stored.ts";

export interface Player {
  id: string;
  name: string;
  /** For a guest whose name is in the store: tokens of an earlier generation are revoked. */
  generation?: number;
}

/** Someone who has come to a match, through a socket or over HTTP. An adapter may add fields. */
export interface Visitor {
  readonly player: Player;
  readonly spectating: boolean;
  /** Over HTTP: its requests under way, the long polls among them, and when the last one ended. */
  readonly http?: { requests: number; polls: number; idleSince: number };
  /** Its client has no copy of the rules, so its sight lists its moves. */
  needsMoves?: boolean;
  /** Absent for any client but the site. */
  page?: PageState;
  /** As it was last shown them. */
  seat?: Seat;
  channels?: Channel[];
}

export interface Reply {
  refusal?: Refused;
  value?: unknown;
}

/** Stands for whoever is to get a reply. The match only hands it back. */
export type Asker = (reply: Reply) => void;

/** What each visitor is to be shown, and what anyone may. */
export interface Showing {
  open: Sight;
  sights: [Visitor, Sight][];
  events: Emitted[];
  /** The views along the way, for `stepsFor`. */
  shown: Shown[];
  /** No person has anything left to do, so one of them may end the match. */
  onlyBots: boolean;
  /** False after most moves and ticks. */
  seatsChanged: boolean;
}

/** Each action that a seat has been shown in a turn: in JSON, and the first wait in which it was so. */
export interface SeenActions {
  turn: number | undefined;
  actions: ReadonlyMap<string, { text: string; since: number }>;
}

export interface RematchPlan {
  players: Pick<SeatState, "player" | "name" | "bot">[];
  starts: MatchRecord["starts"];
}

/** What the match wants done. None but `say` and `log` may happen before the last `commit` has. */
export type Effect =
  | { type: "commit"; write: Write }
  | { type: "show"; showing: Showing }
  | { type: "answer"; asker: Asker; reply: Reply }
  | { type: "think"; seat: Seat; job: number; task: BotTask }
  /** With `last`, it first hears its answer. */
  | { type: "dismiss"; visitor: Visitor; why: Dismissal; last?: true }
  | { type: "say"; line: ChatLine; to: Visitor[] }
  | { type: "rematch"; plan: RematchPlan }
  | { type: "fault"; error: unknown }
  | { type: "stays"; build: string; message: string };

/** A bot's seat, from being awaited until its move has been tried. */
export interface BotJob {
  readonly number: number;
  /** The wait and the position that it was begun in. */
  readonly serial: number;
  readonly secret: boolean;
  readonly position: string;
  /** Its search goes on while the position changes. */
  readonly persists: boolean;
  readonly notBefore: number;
  /** Out of turn: the moves that it has, in JSON. */
  readonly offered?: string;
  /** A search is "running", and then has "found" its move, or was "dropped". */
  readonly search?: "running" | "found" | "dropped";
  readonly move?: unknown;
}

export interface BotSeat {
  readonly memory: object;
  readonly job?: BotJob;
  /** The position in which it had nothing to do, and the wait in which it last began a search. */
  readonly idleAt?: string;
  readonly searchedIn?: number;
  /** The moves that it last passed over out of turn, in JSON. */
  readonly passedOn?: string;
}

/** What the author has asked of a match on the dev page. It is not stored. */
export interface Direction {
  /** No tick comes and no seat runs out of time. A wait that awaits nobody still ends. */
  stopped: boolean;
  /** By seat, a bot that plays for it without delay. */
  bots: readonly (Level | null)[];
}

/** A stored match, played up to its last entry by the game that it is played by. */
export interface Recovered extends OpenMatch, Loaded {
  /** The steps by which it has just moved onto later builds. They are not yet stored. */
  upgrades?: Step[];
  /** The builds that it could not move onto, and why. */
  stays?: { build: string; message: string }[];
  /** New matches get a later build. */
  superseded?: boolean;
}

interface Loaded {
  game: Game;
  machine: Machine;
  /** What the game's `warmUp` returned. */
  warmed?: unknown;
}

/** A match to take up again, or a new one with its first steps. */
export type Opening =
  | Recovered
  | (Loaded & { record: MatchRecord; steps: Step[]; address?: string });

/**
 * A moment is by the process's clock, unless it says "match time": that is the clock less `origin`, and
 * stands still while nobody can play. Lists and records are replaced and never changed, so that a
 * shallow copy is a savepoint.
 */
export interface Match {
  readonly record: MatchRecord;
  readonly limits: RoomLimits;
  readonly game: Game;
  readonly machine: Machine;
  readonly isRealTime: boolean;
  readonly superseded: boolean;
  /** Undefined if the game does not say. */
  pace: Pace | undefined;
  /** From the clock to the date. */
  readonly dateOffset: number;
  /** Of the event that is being handled, and of the last that was settled. */
  now: number;
  settledAt: number;
  effects: Effect[];
  /** What has changed since it was last shown. */
  changed: "nothing" | "play" | "seats";
  /** Its game's code has had to be stopped, and is not called again. */
  blind: boolean;
  /** Once it has asked to be let go of. */
  closing: "asleep" | "finished" | undefined;
  /** Its process is stopping, and the next write keeps all that would otherwise be played again. */
  stopping: boolean;

  readonly epoch: number;
  /** How many entries are committed, and whether the match and its outcome are. */
  length: number;
  created: boolean;
  ended: boolean;
  /** What the next write holds. Only `steps` grows in place. */
  steps: Step[];
  readonly digests: DigestBudget;
  chatToStore: Write["chat"];
  scores: Write["scores"];
  rosterChanged: boolean;
  /** Its time has stood still, or been put back, and the store has not been told. */
  timeChanged: boolean;
  sinceSnapshot: number;
  stepsPerSnapshot: number;
  /** How long the steps since the snapshot took, as the driver has told, and how long they may. */
  workedMs: number;
  workPerSnapshotMs: number;
  committingSince: number | undefined;

  origin: number;
  /** Since when match time stands still. */
  stoppedAt: number | undefined;
  /** A commit has failed, and is being repeated. */
  stalled: boolean;
  trouble: "store" | "redis" | undefined;
  /** A deadline found the server behind, and waits until then for the moves that came meanwhile. */
  catchUp: { serial: number; until: number } | undefined;
  nextTickAt: number | undefined;
  unshownTicks: number;
  /** What the latest tick was given. */
  lastInputs: Inputs;
  /** An arena's seats that have changed hands since it was last shown. */
  reseated: readonly Seat[];

  visitors: readonly Visitor[];
  /** Those who have been promised a place, and have yet to come. */
  expected: readonly { player: string; until: number; seated: boolean }[];
  /** In match time: since when each absent person has been away, and since when nobody has come. */
  awaySince: ReadonlyMap<string, number>;
  aloneSince: number | undefined;
  /** When a player's socket last went, as all do with a restart. */
  leftAt: number;
  /** Since when this room has had nobody. */
  emptySince: number | undefined;
  /** The journal's length when the match woke, until somebody comes. */
  wokenAt: number | undefined;
  finishedAt: number | undefined;

  /** The host has asked for the start. */
  asked: boolean;
  salters: readonly string[];
  /** Until when the lobby waits for each of these. One that has passed is waited for no more. */
  patience: Readonly<Partial<Record<"loading" | "salts" | "pictures" | "host", number>>>;
  /** Whom the start, or the first turn, is waiting for. */
  hold: { reason: "players" | "loading"; seats: Seat[] } | undefined;
  /** Nobody can move meanwhile. It has no end until every page has drawn the match. */
  countdown: { before: "start" | "recovery"; endsAt?: number } | undefined;
  /** The people who have not been seen since a start that did not wait for them, and until when they may come. */
  unseen: { players: readonly string[]; until: number } | undefined;
  /** Its deadline is stored as waiting for one of them. */
  wasHeld: boolean;

  seenActions: readonly (SeenActions | undefined)[];
  /** By seat, the last wait that it was given over HTTP after it had missed one. */
  turnsGiven: Readonly<Partial<Record<Seat, number>>>;
  bots: readonly (BotSeat | undefined)[];
  botJobs: number;
  direction: Direction | undefined;
  chat: readonly StoredLine[];
  rematch: Readonly<{
    votes: readonly string[];
    id?: string;
    /** Those who wait for the next match, while it is being made. */
    askers?: readonly Asker[];
    /** When the votes are counted again, after somebody has left. */
    recountAt?: number;
  }>;
  /** Undefined unless the application is to hear of turns. By seat: the wait, and when to tell of it. */
  reminders: readonly (PendingReminder | undefined)[] | undefined;
}

interface PendingReminder {
  wait: number;
  at: number | "told" | "looking";
  /** An earlier room may have told of it. */
  isRecalled?: boolean;
}

export interface MatchSettings {
  limits: RoomLimits;
  now: number;
  date: number;
  reminds?: boolean;
}

const NONE: readonly never[] = [];
const NOTHING = {};
export const NOBODY: Match["awaySince"] = new Map();
const NO_REMATCH = { votes: NONE };

/** Bounds what recovery must play again: ten seconds of a real-time match at the usual rate. */
export const STEPS_PER_SNAPSHOT = 300;
/** The same where steps are slow. */
export const WORK_PER_SNAPSHOT_MS = 250;

export function createMatch(
  opening: Opening,
  { limits, now, date, reminds }: MatchSettings,
): Match {
  const { record, game, machine } = opening;
  const stored = "epoch" in opening ? opening : undefined;
  const length = stored ? (stored.snapshot?.entries ?? 0) + stored.entries.length : 0;
  const wasHeld = stored?.untimed === true && machine.state.wait?.dueAt !== undefined;
  return {
    record,
    limits,
    game,
    machine,
    isRealTime: isRealTime(game.rules),
    superseded: stored?.superseded ?? false,
    pace: undefined,
    dateOffset: date - now,
    now,
    settledAt: -Infinity,
    effects: [],
    changed: "seats",
    blind: false,
    closing: undefined,
    stopping: false,
    epoch: stored?.epoch ?? 1,
    length,
    created: stored !== undefined,
    ended: stored?.result !== undefined,
    steps: [...(stored?.upgrades ?? NONE)],
    digests: new DigestBudget(),
    chatToStore: undefined,
    scores: undefined,
    rosterChanged: false,
    timeChanged: false,
    sinceSnapshot: stored?.entries.length ?? 0,
    stepsPerSnapshot: STEPS_PER_SNAPSHOT,
    workedMs: 0,
    workPerSnapshotMs: WORK_PER_SNAPSHOT_MS,
    committingSince: undefined,
    origin: now - Math.max(machine.state.at, wasHeld ? 0 : (stored?.at ?? 0)),
    stoppedAt: undefined,
    stalled: false,
    trouble: undefined,
    catchUp: undefined,
    nextTickAt: undefined,
    unshownTicks: 0,
    lastInputs: NOTHING,
    reseated: NONE,
    visitors: NONE,
    expected: NONE,
    awaySince: stored?.awaySince ? new Map(stored.awaySince) : NOBODY,
    aloneSince: stored?.aloneSince,
    leftAt: stored ? now : -Infinity,
    emptySince: now,
    wokenAt: stored?.aloneSince === undefined ? undefined : length,
    finishedAt: undefined,
    asked: false,
    salters: NONE,
    patience: NOTHING,
    hold: undefined,
    countdown: undefined,
    unseen: undefined,
    wasHeld,
    seenActions: NONE,
    turnsGiven: NOTHING,
    bots: NONE,
    botJobs: 0,
    direction: undefined,
    chat: stored?.chat ?? NONE,
    rematch: stored?.rematch === undefined ? NO_REMATCH : { votes: NONE, id: stored.rematch },
    reminders: reminds && !isRealTime(game.rules) ? NONE : undefined,
  };
}

/** Returns the function that undoes all that is done to the match from now on, finished or not. */
export function savepoint(match: Match): () => void {
  const saved = { ...match };
  const { length } = match.steps;
  const rewind = match.machine.savepoint();
  return () => {
    Object.assign(match, saved).steps.length = length;
    rewind();
  };
}

/** The match's own time. */
export function timeOf({ stoppedAt, now, origin }: Match): number {
  return (stoppedAt ?? now) - origin;
}

/** When a moment of match time comes, unless that time stands still. */
export function whenOf({ stoppedAt, origin }: Match, at: number | undefined): number | undefined {
  return stoppedAt === undefined && at !== undefined ? origin + at : undefined;
}

/** Whether the deadline is waiting for somebody who has not yet seen the match. */
export function isHeld({ unseen, hold }: Match): boolean {
  return unseen !== undefined && hold !== undefined;
}

/** Has the seats shown again, even if no step is taken. */
export function touch(match: Match): void {
  match.changed = "seats";
}
