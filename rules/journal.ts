import type { Inputs, Lagged, Seat } from "./contract.ts";
import { copyOf, sameData } from "./data.ts";
import type { Change } from "./edit.ts";
import type { Entropy } from "./fairness.ts";

export const LEVELS = ["easy", "medium", "hard"] as const;
export type Level = (typeof LEVELS)[number];

export type MoveId = number | string;

/** With the entries that follow it, this determines a match exactly. */
export interface Header extends Entropy {
  game: string;
  /** The version of the game's rules. */
  version: number;
  /** The build of the rules with which it began. Releases before 2.0 stored none. */
  build?: string;
  /** How the framework plays its entries: `SEMANTICS`. Releases before 2.0 stored none. */
  semantics?: number;
  options: unknown;
}

/** Raised whenever the same entries would lead to another state. Earlier ones stay playable. */
export const SEMANTICS = 2;

type LeaveReason = "resigned" | "away" | "removed";

/** Why a match ended without a result of its rules. Such a match is never rated. */
export const HALTS = ["aborted", "abandoned", "stopped", "overlong", "outdated"] as const;
export type Halt = (typeof HALTS)[number];

/** A moment of one match, from which another starts. */
export interface Position {
  /** Where it was taken from: a match's id, or nothing for a private one, and the steps since its start. */
  match: string;
  step: number;
  /** For each seat of that match, why it was out. Only the others are taken in the new one. */
  out: (string | null)[];
  /** See `positionOf`. */
  state: object;
}

type Act =
  /** In an arena, `into` is the seat: one that is out, or the next new one. Elsewhere it is a bot's. */
  | {
      type: "join";
      player: string;
      name: string;
      bot?: Level;
      data?: unknown;
      http?: true;
      into?: Seat;
    }
  | { type: "rename"; seat: Seat; name: string }
  | { type: "salt"; player: string; salt: string }
  | { type: "start"; from?: Position; undo?: true }
  | { type: "move"; seat: Seat; move: unknown; id?: MoveId }
  | { type: "timeout" }
  /** Takes back the seat's last move or asks to; with `agree`, it answers another seat's asking. */
  | { type: "undo"; seat: Seat; agree?: boolean }
  | { type: "leave"; seat: Seat; reason: LeaveReason }
  /** Ends the match as it stands, since only bots are still playing. */
  | { type: "finish" }
  /** The author changes the world by hand, on the dev page or in a scene. The wait stays as it is. */
  | { type: "edit"; changes: Change[] }
  /** The match moves onto the rules of a later build: at once or, in a flow, when its round is over. */
  | { type: "upgrade"; build: string }
  | { type: "halt"; reason: Halt };

interface Stamp {
  /** The match's time: milliseconds since it was created, less those in which no server ran it. */
  at?: number;
  /** That of the state which it led to. Some entries have one: see digest.ts. */
  digest?: number;
}

/** A field that the input lacks is null. */
type InputRow = (number | boolean | string | null)[];
type Fields = Record<string, InputRow[number] | undefined>;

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
    /** The number of the wait that a move or an undo was chosen for. It is checked, and not journaled. */
    wait?: number;
  };

export type StepOf<Type> = Extract<Step, { type: Type }>;

/** For a journal that is to be played by other rules than its own. */
export function withoutDigests(entries: readonly Entry[]): Entry[] {
  return entries.map((stored) => {
    const { digest: _, ...entry } = stored;
    return entry;
  });
}

/** Packs each unbroken run of ticks into one entry. */
export function entriesOf(steps: readonly Step[]): Entry[] {
  if (steps.every((step) => step.type !== "tick")) return steps.slice();
  const entries: Entry[] = [];
  let run: Inputs[] = [];
  steps.forEach((step, index) => {
    if (step.type !== "tick") return void entries.push(step);
    run.push(step.inputs);
    const { digest } = step;
    if (steps[index + 1]?.type === "tick" && digest === undefined) return;
    entries.push(digest === undefined ? packed(run) : { ...packed(run), digest });
    run = [];
  });
  return entries;
}

function packed(run: Inputs[]): Ticks {
  const changed: [tick: number, seat: Seat, inputs: readonly Fields[]][] = [];
  /** The orders in which inputs have their fields. Most runs have one. */
  const orders: string[][] = [];
  run.forEach((inputs, tick) => {
    const previous = run[tick - 1] ?? {};
    for (const seat in { ...previous, ...inputs }) {
      const own = inputs[seat as never] ?? [];
      if (sameData(own, previous[seat as never] ?? [])) continue;
      changed.push([tick, Number(seat), own]);
      for (const input of own) {
        const keys = Object.keys(input);
        if (!orders.some((order) => sameData(order, keys))) orders.push(keys);
      }
    }
  });
  const fields = fieldsOf(orders);
  const changes = changed.map(([tick, seat, inputs]) => {
    const change: Ticks["changes"][number] = [tick, seat];
    for (const input of inputs) change.push(fields.map((field) => input[field] ?? null));
    return change;
  });
  return { type: "ticks", count: run.length, fields, changes };
}

/** Every field, in an order that agrees with each of these: rules can see the order too. */
function fieldsOf(orders: string[][]): string[] {
  const fields: string[] = [];
  for (let left = orders; (left = left.filter((keys) => keys.length > 0))[0];) {
    const [next] = left.find(([first]) => left.every((keys) => keys.indexOf(first) < 1)) ?? left[0];
    fields.push(next);
    left = left.map((keys) => keys.filter((key) => key !== next));
  }
  return fields;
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
      const digest = tick === entry.count - 1 ? entry.digest : undefined;
      yield digest === undefined ? { type: "tick", inputs } : { type: "tick", inputs, digest };
    }
  }
}

function inputOf(fields: string[], row: InputRow): Lagged<object> {
  return kept(Object.fromEntries(fields.map((field, i) => [field, row[i]])));
}

/**
 * A copy of a tick's inputs that holds just what the journal gives back. Rules get this, so they
 * may keep or change it, and cannot tell live play from a replay.
 */
export function asJournaled(inputs: Inputs): Inputs {
  const copy: Inputs = {};
  for (const seat in inputs) {
    if (inputs[seat]?.length) copy[seat] = inputs[seat].map(kept);
  }
  return copy;
}

function kept(input: Fields): Lagged<object> {
  const copy: Fields = {};
  for (const field in input) {
    const value = input[field];
    // JSON has no −0.
    if (value !== undefined && value !== null) copy[field] = value === 0 ? 0 : copyOf(value);
  }
  return copy as Lagged<object>;
}
