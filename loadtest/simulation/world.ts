import type { Viewer } from "../../rules/state.ts";
import type { Random } from "../../rules/random.ts";
import type { Transcript } from "../faults/checker.ts";
import type { Sabotage, SharedDatabase } from "./database.ts";
import type { VirtualTime } from "./time.ts";

/** What all parts of one run share. */
export interface World {
  seed: string;
  sabotage?: Sabotage;
  time: VirtualTime;
  random: Random;
  database: SharedDatabase;
  /** The build that a process starts with. */
  deployed: number;
  storeAwayUntil: number;
  /** Until when nobody can join, or ask over HTTP. */
  redisAwayUntil: number;
  /** Those that struck every match. */
  outages: Span[];
  witnessed: Map<string, Witnessed>;
  /** What a client could tell at once to be wrong. */
  findings: string[];
  counts: Counts;
}

export interface Span {
  from: number;
  until: number;
}

/** What was seen of one match from outside, for the checks to hold against the store. */
export interface Witnessed {
  transcripts: Transcript[];
  /** What a viewer was shown when the journal had so many entries. */
  sightings: { entries: number; viewer: Viewer; picture: string }[];
  /** When each entry was committed. */
  committedAt: number[];
  /** The lines of chat that were acknowledged. */
  said: string[];
  undos: number;
  /** The ids that players were given for the next match. */
  rematches: Set<string>;
  /** By player, when a room showed the match to them. */
  seenAt: Map<string, number[]>;
  /** While its own process was dead, frozen or cut off. */
  outages: Span[];
}

export function witnessed(world: World, id: string): Witnessed {
  const known = world.witnessed.get(id) ?? {
    transcripts: [],
    sightings: [],
    committedAt: [],
    said: [],
    undos: 0,
    rematches: new Set(),
    seenAt: new Map(),
    outages: [],
  };
  world.witnessed.set(id, known);
  return known;
}

/** How often each thing happened, so that a run which never got there can be told from one that passed. */
export function noCounts(): Counts {
  return Object.fromEntries(COUNTED.map((what) => [what, 0])) as Counts;
}

const COUNTED = [
  "matches",
  "moves",
  "movesOverHttp",
  "lines",
  "undos",
  "rematches",
  "seatsLost",
  "upgrades",
  "refusedUpgrades",
  "takeovers",
  "fenced",
  "wakes",
  // Joins that found their match falling asleep, and wakes that lost a sleeper to another process.
  "racedSleep",
  "racedWake",
  // Turns over HTTP that were held against a socket, and deadlines that an outage fell into.
  "compared",
  "interrupted",
] as const;

export type Counts = Record<(typeof COUNTED)[number], number>;
