// Taking moves back. The journal only grows: an `undo` entry returns to a state that a move left.
import type { Rules, Seat, TurnRules } from "../contract.ts";
import type { Step } from "../journal.ts";
import {
  countIn,
  isAwaited,
  seatsIn,
  type MatchState,
  type UndoMark,
  type UndoState,
} from "../state.ts";
import { REFUSALS, type Refused } from "../text/refusals.ts";
import { dueAtOf, onTheClock } from "../waits/clock.ts";
import { extendTrail, placeOnTrail, stateAt, trimTrail } from "./trail.ts";
import { tellsNoSecret } from "./undoable.ts";

/** How many of the latest moves can be taken back. */
const MAX_MARKS = 8;
/** Whoever has waited for consent has at least this long to move again. */
const LEAST_LEFT_MS = 1000;

/** What one seat can do about undo, and what is being asked of it. */
export interface Takeback {
  /** Whether its last move can be taken back at once, or only if the others agree. */
  undo?: "free" | "consent";
  /** The seat that is asking to take back its last move, and all that followed. */
  askedBy?: Seat;
  /** This seat has yet to agree or decline. */
  mustAnswer?: true;
}

export const NO_TAKEBACK: Takeback = {};
const FREE: Takeback = { undo: "free" };
const BY_CONSENT: Takeback = { undo: "consent" };

export function takebackOf(state: MatchState, seat: Seat): Takeback {
  const { undo, seats, phase } = state;
  if (!undo || phase !== "playing" || seats[seat].out !== undefined) return NO_TAKEBACK;
  const { request } = undo;
  if (request) {
    return { askedBy: request.seat, ...(request.voters.includes(seat) && { mustAnswer: true }) };
  }
  const mark = lastMark(undo, seat);
  if (!mark || mark.barred) return NO_TAKEBACK;
  if (isFree(state, mark)) return FREE;
  // A program that plays over HTTP would never answer.
  const isHeard = votersOn(state, seat).every((voter) => !seats[voter].http);
  return isHeard && !undo.declined.includes(seat) ? BY_CONSENT : NO_TAKEBACK;
}

function lastMark({ marks }: UndoState, seat: Seat): UndoMark | undefined {
  return marks.findLast((mark) => mark.seat === seat);
}

function isFree(state: MatchState, { alone, seat }: UndoMark): boolean {
  // Moving and undoing for ever would keep the others from their turn.
  return (alone && state.undo!.undone < MAX_MARKS) || votersOn(state, seat).length === 0;
}

/** Bots always agree. */
function votersOn(state: MatchState, asker: Seat): Seat[] {
  return seatsIn(state).filter((seat) => seat !== asker && !state.seats[seat].bot);
}

/** Why the seat may not undo or answer now. `ranMs` have passed since the last step. */
export function whyNoUndo(
  state: MatchState,
  { seat, agree }: { seat: Seat; agree?: boolean },
  ranMs: number,
): Refused | undefined {
  const { undo, mustAnswer } = takebackOf(state, seat);
  if (agree !== undefined) return mustAnswer ? undefined : REFUSALS.noUndo;
  if (!undo) return REFUSALS.noUndo;
  const { msLeft = Infinity, waitedMs } = lastMark(state.undo!, seat)!;
  return msLeft > waitedMs + (isAwaited(state, seat) ? ranMs : 0) ? undefined : REFUSALS.noUndo;
}

/** Takes an `undo` entry. The state's `world` may then be another object. */
export function takeUndo(rules: TurnRules, state: MatchState, seat: Seat, agree?: boolean): void {
  const undo = state.undo!;
  const { request } = undo;
  undo.request = undefined;
  if (agree === undefined) {
    if (isFree(state, lastMark(undo, seat)!)) goBack(rules, state, seat);
    else undo.request = { seat, voters: votersOn(state, seat) };
    return;
  }
  const voters = request!.voters.filter((voter) => voter !== seat);
  if (!agree) undo.declined.push(request!.seat);
  else if (voters.length > 0) undo.request = { seat: request!.seat, voters };
  else goBack(rules, state, request!.seat);
}

/** The generator goes on from where it is, so what was drawn is drawn afresh. */
function goBack(rules: TurnRules, state: MatchState, seat: Seat): void {
  const undo = state.undo!;
  const [mark] = undo.marks.splice(undo.marks.lastIndexOf(lastMark(undo, seat)!));
  const { world, flow, log, wait, clock } = stateAt(rules, state, mark);
  const { serial, number } = state.wait!;
  const usedMs = mark.at - wait!.since;
  Object.assign(state, { world, flow, log, clock });
  state.wait = { ...wait!, since: state.at - usedMs, serial: serial + 1, number: number + 1 };
  if (!state.legacy) {
    // The others get their time back. What has run on the seat's own clock is gone.
    const { msLeft, waitedMs, bankedMs, alone } = mark;
    const less = (leftMs: number, spentMs: number): number =>
      usedMs + Math.max(leftMs - spentMs, Math.min(leftMs, LEAST_LEFT_MS));
    const isShared = !alone && (wait!.seats === "anyone" || wait!.seats.length > 1);
    if (msLeft !== undefined) state.wait.ms = less(msLeft, isShared ? 0 : waitedMs);
    if (clock) {
      const bank = clock.banks[seat];
      const runs = onTheClock(state).includes(seat);
      clock.banks[seat] = runs ? less(bank - usedMs, bankedMs) : Math.max(0, bank - bankedMs);
    }
  }
  state.wait.dueAt = dueAtOf(state, state.wait);
  state.turns++;
  undo.undone++;
  trimTrail(undo, true);
}

/** Call it before each step is taken, with the time since the last. */
export function chargeMarks(state: MatchState, ranMs: number): void {
  const running = onTheClock(state);
  for (const mark of state.undo!.marks) {
    if (isAwaited(state, mark.seat)) mark.waitedMs += ranMs;
    if (running.includes(mark.seat)) mark.bankedMs += ranMs;
  }
}

/**
 * Call it just before a step that will be taken, and afterwards the function that it returns. `move`
 * is a move's as the rules get it.
 */
export function watchForUndo(
  rules: TurnRules,
  state: MatchState,
  step: Step,
  move?: unknown,
): (() => void) | undefined {
  const { undo, wait, random, at, legacy } = state;
  if (!undo || !wait || step.type === "undo" || step.type === "rename") return undefined;
  if (step.type === "leave" && state.seats[step.seat].out) return undefined;
  const endsPause = step.type === "timeout" && wait.seats.length === 0;
  if (wait.secret || (step.type !== "move" && !endsPause)) return () => forget(undo);
  const seat = step.type === "move" ? step.seat : undefined;
  const isOffer = seat !== undefined && rules.anytime?.(move) === true;
  const isSafe = tellsNoSecret(rules, state, seat, move);
  // Release 1.1.0 could take back any move, and its journals hold such undos.
  const marks = seat !== undefined && (legacy || (isSafe && !isOffer));
  const place = marks ? placeOnTrail(rules, state) : undefined;
  const drawn = random.position;
  const seatCount = countIn(state);
  const msLeft = wait.ms === undefined ? undefined : wait.since + wait.ms - at;

  return () => {
    // Who is awaited in secret would show in what can be undone.
    if (!state.wait || state.wait.secret || countIn(state) !== seatCount) {
      return forget(undo);
    }
    extendTrail(undo, step.at === at ? step : { ...step, at });
    if (seat !== undefined) noteMover(undo, seat, isOffer && !legacy);
    if (place) {
      const { leg, steps } = place;
      const mark: UndoMark = {
        seat: seat!,
        leg,
        steps,
        at,
        alone: true,
        waitedMs: 0,
        bankedMs: 0,
        msLeft,
      };
      if (isOffer) mark.barred = true;
      if (undo.marks.push(mark) > MAX_MARKS) undo.marks.shift();
    }
    if (random.position !== drawn) for (const mark of undo.marks) mark.alone = false;
    if (!isSafe && legacy) for (const mark of undo.marks) mark.barred = true;
    else if (!isSafe) {
      undo.marks = [];
      undo.request = undefined;
    }
    trimTrail(undo, false);
  };
}

function noteMover(undo: UndoState, seat: Seat, isOffer: boolean): void {
  for (const mark of undo.marks) if (mark.seat !== seat) mark.alone = false;
  if (isOffer) return;
  if (undo.mover !== seat) {
    for (const mark of undo.marks) mark.alone = false;
    undo.mover = seat;
    undo.undone = 0;
    if (undo.declined.length > 0) undo.declined = [];
  }
  // To move is to decline.
  undo.request = undefined;
}

export function forget(undo: UndoState): void {
  undo.marks = [];
  undo.trail = [];
  undo.request = undefined;
}

/** The entry that starts a match. It says whether moves can be taken back, which a replay must know. */
export function startOf(rules: Rules, rated = false): Step & { type: "start" } {
  const { undo } = rules as TurnRules;
  return undo === true || (undo === "unrated" && !rated)
    ? { type: "start", undo: true }
    : { type: "start" };
}
