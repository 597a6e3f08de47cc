import type { Inputs, Lagged, Seat } from "./contract.ts";
import { sameData } from "./data.ts";
import type { Entropy } from "./fairness.ts";

export const LEVELS = ["easy", "medium", "hard"] as const;
export type Level = (typeof LEVELS)[number];

export type MoveId = number | string;

/** With the entries that follow it, this determines a match exactly. */
export interface Header extends Entropy {
  game: string;
  /** The version of the game's rules. */
  version: number;
  options: unknown;
}

type LeaveReason = "resigned" | "away" | "removed";

/** Why a match ended without a result of its rules. Such a match is never rated. */
export const HALTS = ["aborted", "abandoned", "stopped", "overlong", "outdated"] as const;
export type Halt = (typeof HALTS)[number];

type Act =
  | { type: "join"; player: string; name: string; bot?: Level; data?: unknown; http?: true }
  | { type: "rename"; seat: Seat; name: string }
  | { type: "salt"; player: string; salt: string }
  | { type: "start" }
  | { type: "move"; seat: Seat; move: unknown; id?: MoveId }
  | { type: "timeout" }
  | { type: "leave"; seat: Seat; reason: LeaveReason }
  | { type: "halt"; reason: Halt };

/** The match's time: milliseconds since it was created, less those in which no server ran it. */
interface Stamp {
  at?: number;
}

type InputRow = (number | boolean)[];

/**
 * A run of ticks. A change is `[tick, seat, ...inputs]`, each input a row of values in the order of
 * `fields`. A seat starts the run with no inputs, and repeats its latest change at every tick.
 */
interface Ticks {
  type: "ticks";
  count: number;
  fields: string[];
  changes: [tick: number, seat: Seat, ...inputs: InputRow[]][];
}

/** A line of the journal. */
export type Entry = (Act | Ticks) & Stamp;

/** What a match takes in one go: an entry, or a single tick out of a run. */
export type Step = (Act | { type: "tick"; inputs: Inputs }) &
  Stamp & {
    /** The number of the wait that a move was chosen for. It is checked, and not journaled. */
    wait?: number;
  };

/** Packs each unbroken run of ticks into one entry. */
export function entriesOf(steps: readonly Step[]): Entry[] {
  const entries: Entry[] = [];
  let run: Ticks | undefined;
  let previous: Inputs = {};
  for (const step of steps) {
    if (step.type !== "tick") {
      entries.push(step);
      run = undefined;
      continue;
    }
    if (!run) {
      entries.push((run = { type: "ticks", count: 0, fields: [], changes: [] }));
      previous = {};
    }
    for (const seat of Object.keys({ ...previous, ...step.inputs }).map(Number)) {
      const inputs = (step.inputs[seat] ?? []) as readonly Record<string, number | boolean>[];
      if (sameData(inputs, previous[seat] ?? [])) continue;
      if (run.fields.length === 0) run.fields = Object.keys(inputs[0]);
      const { fields } = run;
      run.changes.push([run.count, seat, ...inputs.map((input) => fields.map((f) => input[f]))]);
    }
    previous = step.inputs;
    run.count++;
  }
  return entries;
}

/** Unpacks runs of ticks. Ticks with the same inputs share one object, which must not be changed. */
export function* stepsOf(entries: Iterable<Entry>): Generator<Step> {
  for (const entry of entries) {
    if (entry.type !== "ticks") {
      yield entry;
      continue;
    }
    let inputs: Inputs = {};
    let next = 0;
    for (let tick = 0; tick < entry.count; tick++) {
      for (; entry.changes[next]?.[0] === tick; next++) {
        const [, seat, ...rows] = entry.changes[next];
        inputs = { ...inputs, [seat]: rows.map((row) => inputOf(entry.fields, row)) };
        if (rows.length === 0) delete inputs[seat];
      }
      yield { type: "tick", inputs };
    }
  }
}

function inputOf(fields: string[], row: InputRow): Lagged<object> {
  return Object.fromEntries(fields.map((field, i) => [field, row[i]])) as Lagged<object>;
}
