// What the dev page and its routes say to each other. A position counts steps since the start.
import type { Seat } from "../rules/contract.ts";
import type { Change } from "../rules/edit.ts";
import type { Level } from "../rules/journal.ts";
import type { Still } from "../rules/replay/film.ts";

export interface Setup {
  seats: number;
  options: Record<string, unknown>;
  /** Empty for a new shuffle each time. */
  seed: string;
}

/** Where a new branch comes from. */
export type Source =
  | ({ from: "plan" } & Setup)
  | { from: "scene"; name: string }
  | { from: "replay"; text: string }
  /** A position of another, with its world changed, or played on by bots for so many steps. */
  | { from: "branch"; id: string; at: number; change?: Change; ahead?: number };

/** What the author may do to a branch that is in play. */
export type Act =
  | { type: "direct"; stopped: boolean; bots: (Level | null)[] }
  | { type: "bot"; seat: Seat; level: Level }
  /** In an arena: a new life for a seat that is out. */
  | { type: "enter"; seat: Seat }
  | { type: "tick" }
  | { type: "skip" }
  | { type: "edit"; change: Change };

export interface Opened {
  /** Absent if the match is over, or the rules do not get to its end. */
  room?: { id: string; tokens: string[] };
  /** The rules have changed, and the same steps now lead to another world. */
  differs: boolean;
}

/** One step, or a run of ticks, and the position that it leads to. */
export interface Row {
  at: number;
  seat?: Seat;
  text: string;
}

/** The step after the last position that the rules reach. */
export interface Fault {
  step: string;
  kind: "throws" | "refused" | "aborted";
  detail: string;
}

export interface Moment {
  at: number;
  /** The last position that the rules reach. Rows may go on beyond it. */
  end: number;
  fault?: Fault;
  /** Those around `at`. */
  rows: Row[];
  /** Packed, here and one step before. */
  world: unknown;
  before: unknown;
  msLeft?: number;
  isOver: boolean;
  options: Record<string, unknown>;
  /** By seat, with `shared` as it travels. A text is what its view threw. */
  stills: (Still | string)[];
}

export interface SceneList {
  file: string;
  scenes: { name: string; fault?: string }[];
  /** Why the file gives none. */
  fault?: string;
}

/** What a part of a packed world stands for, unless it is plain data: see rules/pack.ts. */
export function tagOf(value: unknown): string | undefined {
  return (value as { $kept?: string } | null | undefined)?.$kept;
}

const NO_OBJECTS = ["same", "undefined", "number", "bigint", "hole"];

interface Placed {
  path: string[];
  value: object;
  /** The number by which a "same" names it. */
  index?: number;
}

/** Every object and list of a packed world, in order. */
export function objectsIn(world: unknown): Placed[] {
  const found: Placed[] = [];
  let count = 0;
  function visit(value: unknown, path: string[]): void {
    if (typeof value !== "object" || value === null) return;
    found.push({ path, value, ...(!NO_OBJECTS.includes(tagOf(value)!) && { index: count++ }) });
    for (const [key, part] of Object.entries(value)) visit(part, [...path, key]);
  }
  visit(world, []);
  return found;
}
