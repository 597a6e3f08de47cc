import type { Clock, Outcome, Rules, Seat, View } from "./contract.ts";
import { throughJson } from "./data.ts";
import { isFlow } from "./flow/contract.ts";
import type { FlowRecord } from "./flow/record.ts";
import type { Level, MoveId } from "./journal.ts";
import type { RandomState } from "./random.ts";

export type Phase = "lobby" | "playing" | "over";

export interface SeatState {
  player: string;
  name: string;
  bot?: Level;
  /** What the application journaled with the seat. */
  data?: unknown;
  /** The seat was taken over HTTP, so it counts as present without a socket. */
  http?: true;
  /** Why the seat is out, if it is. */
  out?: string;
  /** It has made a move, or sent an input. */
  moved?: true;
  /** Its latest accepted moves, oldest first. */
  moveIds: MoveId[];
}

export interface PendingWait {
  /** Those who have yet to move. */
  seats: Seat[] | "anyone";
  ms?: number;
  /** Only `waitSeenBy` may tell anybody of `seats`. */
  secret?: true;
  /** The match's time at which the wait began. */
  since: number;
  /** The match's time of the next deadline, if any: the end of `ms`, or of a time bank. */
  dueAt?: number;
  /** Counts the waits of the match, so that a new one can be told from the last. */
  serial: number;
  /** What a move names. Unlike `serial`, it stays while one `"anyone"` follows another. */
  number: number;
}

export interface ClockState extends Required<Clock> {
  /** By seat. A running bank is as it was when the wait began: see `banksAt`. */
  banks: number[];
}

export interface FinalOutcome extends Outcome {
  winners: Seat[];
  teams?: Seat[][];
  reason: string;
  /** The match was cut short, and its rules gave no result. */
  halted?: true;
}

/** A move that can be taken back. */
export interface UndoMark {
  seat: Seat;
  /** The position before it, in JSON. */
  before: string;
  /** Since then nobody else has moved, nothing was drawn, and its seat was shown no secret. */
  alone: boolean;
  /** Since then some seat was shown a secret. */
  revealed?: true;
}

export interface UndoState {
  /** Oldest first. */
  marks: UndoMark[];
  /** Who is asking for a takeback, and who has yet to agree. */
  request?: { seat: Seat; voters: Seat[] };
  /** Who moved last. The next two count from when another seat did. */
  mover?: Seat;
  undone: number;
  declined: Seat[];
}

/** All that a journal builds, as plain data. A snapshot is this in JSON. */
export interface MatchState {
  phase: Phase;
  seats: SeatState[];
  /** Those whose seat in the lobby was taken from them. */
  unseated?: { player: string; reason: "away" | "removed" }[];
  /** A seat that has never moved was late, and nobody has moved since. */
  noShow?: true;
  salts: { player: string; salt: string }[];
  random: RandomState;
  /** Absent if the match never started. */
  world?: unknown;
  /** In a flow: all that it takes to play the present round again. */
  flow?: FlowRecord;
  /** Present if moves can be taken back. */
  undo?: UndoState;
  wait?: PendingWait;
  clock?: ClockState;
  outcome?: FinalOutcome;
  /** Moves, deadlines and ticks so far. */
  turns: number;
  /** The match's time at the latest step. It never goes back. */
  at: number;
  /** The match's time at the start of play. */
  startedAt?: number;
  /** The match's time at the latest step before which a person had a deadline running. */
  timedAt?: number;
  /** The deadlines that people have let pass since one of them last moved. */
  missed?: number;
}

export function initialState(): MatchState {
  return {
    phase: "lobby",
    seats: [],
    salts: [],
    random: { key: "", position: 0 },
    turns: 0,
    at: 0,
  };
}

export function seatsIn(state: MatchState): Seat[] {
  const seats: Seat[] = [];
  for (let seat = 0; seat < state.seats.length; seat++) {
    if (state.seats[seat].out === undefined) seats.push(seat);
  }
  return seats;
}

export function seatOf(state: MatchState, player: string): Seat | undefined {
  const seat = state.seats.findIndex((each) => each.player === player);
  return seat < 0 ? undefined : seat;
}

export function isAwaited(state: MatchState, seat: Seat): boolean {
  const awaited = state.wait?.seats;
  if (awaited === undefined || !(seat in state.seats)) return false;
  return awaited === "anyone" ? state.seats[seat].out === undefined : awaited.includes(seat);
}

/** Whose eyes: a seat's, an admitted spectator's, or nobody's in particular. */
export type Viewer = Seat | "spectator" | "public";

export function ownOf(rules: Rules, world: unknown, viewer: Viewer): unknown {
  if (viewer === "public") return undefined;
  return viewer === "spectator" ? rules.spectator?.(world) : rules.own?.(world, viewer);
}

/** The view may share objects with the world: copy it before keeping or changing it. */
export function viewOf(rules: Rules, world: unknown, viewer: Viewer): View {
  const view = { shared: rules.shared(world), own: ownOf(rules, world, viewer) } as View;
  if (rules.fixed) view.fixed = rules.fixed(world);
  if (!isFlow(rules)) return view;
  return Object.assign(
    view,
    rules.flowView(world, typeof viewer === "number" ? viewer : undefined),
  );
}

/** A copy of all but `fixed`. */
export function copyOfView(view: View): View {
  const copy = { ...view, shared: throughJson(view.shared), own: throughJson(view.own) };
  if (view.question) copy.question = throughJson(view.question);
  return copy;
}
