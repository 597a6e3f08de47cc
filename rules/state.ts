import { aside } from "./ambient.ts";
import { isArena, type Clock, type Outcome, type Rules, type Seat, type View } from "./contract.ts";
import { throughJson } from "./data.ts";
import { isFlow } from "./flow/contract.ts";
import type { LogLine } from "./flow/question.ts";
import type { FlowRecord } from "./flow/record.ts";
import type { Level, MoveId, Step } from "./journal.ts";
import { settled } from "./mistakes.ts";
import { pack, stringify, unpack, type Keeping } from "./pack.ts";
import type { RandomState } from "./random.ts";

export type Phase = "lobby" | "playing" | "over";

export interface SeatState {
  player: string;
  name: string;
  /** The name with which it was taken, if its player has been renamed since the start. */
  takenAs?: string;
  bot?: Level;
  /** A bot played it for a part of the match. */
  wasBot?: true;
  /** What the application journaled with the seat. */
  data?: unknown;
  /** The seat was taken over HTTP, so it counts as present without a socket. */
  http?: true;
  /** Why the seat is out, if it is. */
  out?: string;
  /** How many moves it has made; 1 once it has sent an input. */
  moved?: number;
  /** The number of the last wait that ended without its move, unless it has moved since. */
  passedOver?: number;
  /** Its latest accepted moves, oldest first. */
  moveIds: MoveId[];
  /** The fingerprint of each of those moves. */
  prints?: number[];
  /** It was taken after the start. */
  late?: true;
}

export interface PendingWait {
  /** Those who have yet to move. */
  seats: Seat[] | "anyone";
  ms?: number;
  /** Only `waitSeenBy` may tell anybody of `seats`. */
  secret?: true;
  /** Though secret, it ends as soon as nobody is left to move. */
  prompt?: true;
  /** The match's time at which the wait began. */
  since: number;
  /** The match's time of the next deadline, if any: the end of `ms`, or of a time bank. */
  dueAt?: number;
  /** Counts the waits of the match, so that a new one can be told from the last. */
  serial: number;
  /** In a flow: the same for all the waits between the actions of one turn. */
  turn?: number;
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

export interface TrailPlace {
  leg: number;
  steps: number;
}

/** A move that can be taken back, and the place before it. */
export interface UndoMark extends TrailPlace {
  seat: Seat;
  /** The match's time of the move, and what was then left of the wait's `ms`. */
  at: number;
  msLeft?: number;
  /** Since then nobody else has moved, and nothing was drawn. */
  alone: boolean;
  /** Since then, how long its seat has been awaited, and how long its bank has run. */
  waitedMs: number;
  bankedMs: number;
  /** Only an undo that a release before 2.0 accepted goes back to it. */
  barred?: true;
}

/** A position in JSON, and the moves and ends of pauses that followed it. */
interface Leg {
  number: number;
  from: string;
  steps: Step[];
  closed?: true;
}

export interface UndoState {
  /** Both oldest first. */
  marks: UndoMark[];
  trail: Leg[];
  /** Who is asking for a takeback, and who has yet to agree. */
  request?: { seat: Seat; voters: Seat[] };
  /** Who moved last. The next two count from when another seat did. */
  mover?: Seat;
  undone: number;
  declined: Seat[];
}

/** All that a journal builds. Apart from its world, it is plain data. */
export interface MatchState {
  /** The match began before 2.0, and its entries mean what they did then. */
  legacy?: true;
  /** It began at a position of another match. */
  resumed?: true;
  /** The build that it has moved onto, and those that a flow moves onto once its round is over. */
  upgraded?: { to?: string; pending?: string[] };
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
  /** The latest lines of `match.log`. A flow has its own. */
  log?: readonly LogLine[];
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
  /** The deadlines that people have let pass since one of them last moved. */
  missed?: number;
}

/** It has every field, so that all states have one shape, and the code that reads them stays fast. */
export function initialState(): MatchState {
  return {
    legacy: undefined,
    resumed: undefined,
    upgraded: undefined,
    phase: "lobby",
    seats: [],
    unseated: undefined,
    noShow: undefined,
    salts: [],
    random: { key: "", position: 0 },
    world: undefined,
    flow: undefined,
    log: undefined,
    undo: undefined,
    wait: undefined,
    clock: undefined,
    outcome: undefined,
    turns: 0,
    at: 0,
    startedAt: undefined,
    missed: undefined,
  };
}

/** Likewise. */
export function seatWith(
  parts: Partial<SeatState> & Pick<SeatState, "player" | "name">,
): SeatState {
  const { player, name, takenAs, bot, wasBot, data, http, out, moved, passedOver } = parts;
  const { moveIds = [], prints, late } = parts;
  return {
    player,
    name,
    takenAs,
    bot,
    wasBot,
    data,
    http,
    out,
    moved,
    passedOver,
    moveIds,
    prints,
    late,
  };
}

/** The state as plain data, which may share objects with it. Throws if its world cannot be kept. */
export function packState(rules: Keeping, state: MatchState): MatchState {
  const { world, legacy } = state;
  if (world === undefined) return state;
  return {
    ...state,
    world: legacy ? JSON.parse(stringify(rules, world, true)) : pack(rules, world),
  };
}

export function unpackState(rules: Keeping, packed: MatchState): MatchState {
  const state = Object.assign(initialState(), packed);
  if (packed.world !== undefined) state.world = unpack(rules, packed.world);
  return state;
}

export function snapshotOf(rules: Keeping, state: MatchState): string {
  return JSON.stringify(packState(rules, state));
}

export function seatsIn(state: MatchState): Seat[] {
  const seats: Seat[] = [];
  for (let seat = 0; seat < state.seats.length; seat++) {
    if (state.seats[seat].out === undefined) seats.push(seat);
  }
  return seats;
}

export function countIn({ seats }: MatchState): number {
  let count = 0;
  for (const { out } of seats) if (out === undefined) count++;
  return count;
}

/** Whether the seat's player gave up, stayed away, ran out of time or was removed. */
export function hasLeft({ out }: Pick<SeatState, "out">): boolean {
  return out === "resigned" || out === "away" || out === "timeout" || out === "removed";
}

/** Between the marks that keep it from reordering the text around it. */
export function nameOf({ seats }: MatchState, seat: Seat): string {
  if (!(seat in seats)) throw new RangeError(`match.name(${seat}): there is no such seat`);
  return `\u2068${seats[seat].takenAs ?? seats[seat].name}\u2069`;
}

export function seatOf(state: MatchState, player: string): Seat | undefined {
  const seat = state.seats.findIndex((each) => each.player === player);
  return seat < 0 ? undefined : seat;
}

/** The player's seat, unless that is in an arena and out: whoever comes back there gets a new one. */
export function heldSeatOf(rules: Rules, state: MatchState, player: string): Seat | undefined {
  const seat = seatOf(state, player);
  return seat !== undefined && isArena(rules) && state.seats[seat].out ? undefined : seat;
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
  if (viewer === "spectator")
    return settled(
      "spectator",
      aside(viewer, () => rules.spectator?.(world)),
    );
  return (
    rules.own &&
    settled(
      "own",
      aside(viewer, () => rules.own!(world, viewer)),
    )
  );
}

export function sharedOf(rules: Rules, world: unknown): unknown {
  return settled(
    "shared",
    aside("shared", () => rules.shared(world)),
  );
}

/** As it travels. A whole world does so packed. */
export function sentSharedOf(rules: Rules, world: unknown): unknown {
  const shared = sharedOf(rules, world);
  return rules.predict === "step" ? pack(rules, shared) : shared;
}

/** The view may share objects with the world: copy it before keeping or changing it. */
export function viewOf(rules: Rules, world: unknown, viewer: Viewer): View {
  const view = { shared: sharedOf(rules, world), own: ownOf(rules, world, viewer) } as View;
  if (rules.fixed) view.fixed = aside("fixed", () => rules.fixed!(world));
  if (!isFlow(rules)) return view;
  return Object.assign(
    view,
    rules.flowView(world, typeof viewer === "number" ? viewer : undefined),
  );
}

/** The view as a client has it: with the log, which the rules' own functions do not get. */
export function withLog(view: View, { log }: MatchState): View {
  return log ? Object.assign(view, { log }) : view;
}

/** A copy of all but `fixed`. A whole world that travels packed is unpacked. */
export function copyOfView(view: View, rules: Rules): View {
  const sent = throughJson(view.shared);
  const shared = rules.predict === "step" ? unpack(rules, sent) : sent;
  const copy = { ...view, shared, own: throughJson(view.own) };
  if (view.question) copy.question = throughJson(view.question);
  if (view.actions) copy.actions = throughJson(view.actions);
  return copy;
}
