// Taking moves back. The journal only grows: an `undo` entry returns to a state that a move left.
import { dueAtOf } from "../waits/clock.ts";
import type { Rules, Seat, TurnRules } from "../contract.ts";
import type { Step } from "../journal.ts";
import type { Emitted } from "../referee.ts";
import { REFUSALS } from "../text/refusal-codes.ts";
import { isShownSecret } from "./reveals.ts";
import { seatsIn, type MatchState, type UndoMark, type UndoState } from "../state.ts";

/** How many of the latest moves can be taken back. */
const MAX_MARKS = 8;

/** What one seat can do about undo, and what is being asked of it. */
export interface Takeback {
  /** Whether its last move can be taken back at once, or only if the others agree. */
  undo?: "free" | "consent";
  /** The seat that is asking to take back its last move, and all that followed. */
  askedBy?: Seat;
  /** This seat has yet to agree or decline. */
  mustAnswer?: true;
}

type Position = Pick<MatchState, "world" | "flow" | "wait" | "clock" | "random" | "at">;

export function takebackOf({ undo, seats, phase }: MatchState, seat: Seat): Takeback {
  if (!undo || phase !== "playing" || seats[seat].out !== undefined) return {};
  const { request, marks, declined, undone } = undo;
  if (request) {
    return { askedBy: request.seat, ...(request.voters.includes(seat) && { mustAnswer: true }) };
  }
  const mark = marks.findLast((each) => each.seat === seat);
  if (!mark) return {};
  // Moving and undoing for ever would keep the others from their turn.
  const isFree = mark.alone && undone < MAX_MARKS;
  if (isFree || votersOn(seats, seat).length === 0) return { undo: "free" };
  return declined.includes(seat) ? {} : { undo: "consent" };
}

/** Bots always agree. */
function votersOn(seats: MatchState["seats"], asker: Seat): Seat[] {
  return seats.flatMap(({ bot, out }, seat) => (seat === asker || bot || out ? [] : seat));
}

/** Takes an `undo` entry, or returns why not. The state's `world` may then be another object. */
export function takeUndo(state: MatchState, seat: Seat, agree?: boolean): string | undefined {
  const { undo: how, mustAnswer } = takebackOf(state, seat);
  if (agree === undefined ? !how : !mustAnswer) return REFUSALS.noUndo;
  const undo = state.undo!;
  if (how === "free") return void goBack(state, seat);
  if (how) return void (undo.request = { seat, voters: votersOn(state.seats, seat) });
  const request = undo.request!;
  request.voters = request.voters.filter((voter) => voter !== seat);
  if (agree && request.voters.length > 0) return undefined;
  delete undo.request;
  if (agree) goBack(state, request.seat);
  else undo.declined.push(request.seat);
  return undefined;
}

/** The generator goes on from where it is, so what was drawn is drawn afresh. */
function goBack(state: MatchState, seat: Seat): void {
  const undo = state.undo!;
  const [mark] = undo.marks.splice(undo.marks.findLastIndex((each) => each.seat === seat));
  const { world, flow, wait, clock, at } = JSON.parse(mark.before) as Position;
  const { serial, number } = state.wait!;
  // The mover gets back the time that was left, and no more.
  const since = wait!.since + state.at - at;
  Object.assign(state, { world, flow, clock });
  state.wait = { ...wait!, since, serial: serial + 1, number: number + 1 };
  state.wait.dueAt = dueAtOf(state, state.wait);
  state.turns++;
  undo.undone++;
}

/** Call it just before a step. Once that is taken, call the function that it returns. */
export function watchForUndo(
  rules: TurnRules,
  state: MatchState,
  step: Step,
): ((emitted: Emitted[]) => void) | undefined {
  const { undo, world, flow, wait, clock, random, at } = state;
  if (!undo || !wait || step.type === "undo" || step.type === "rename") return undefined;
  const endsPause = step.type === "timeout" && wait.seats.length === 0;
  if (wait.secret || (step.type !== "move" && !endsPause)) return () => forget(undo);
  const before = JSON.stringify({ world, flow, wait, clock, random, at } satisfies Position);
  const [drawn, seats] = [random.position, seatsIn(state)];

  return (emitted) => {
    // Who is awaited in secret would show in what can be undone.
    if (!state.wait || state.wait.secret || seatsIn(state).length !== seats.length) {
      return forget(undo);
    }
    if (step.type === "move") noteMove(undo, { seat: step.seat, before, alone: true });
    if (random.position !== drawn) for (const mark of undo.marks) mark.alone = false;
    for (const viewer of seats) {
      if (undo.marks.length === 0) break;
      const earlier = (): MatchState => ({
        ...state,
        ...(JSON.parse(before) as Position),
        at: state.at,
      });
      if (!isShownSecret(rules, { earlier, step, state, emitted }, viewer)) continue;
      for (const mark of undo.marks) {
        mark.revealed = true;
        if (mark.seat === viewer) mark.alone = false;
      }
    }
    undo.marks = undo.marks.filter(({ alone, revealed }) => alone || !revealed);
    if (!undo.marks.some(({ seat }) => seat === undo.request?.seat)) delete undo.request;
  };
}

function noteMove(undo: UndoState, mark: UndoMark): void {
  if (undo.mover !== mark.seat) {
    for (const earlier of undo.marks) earlier.alone = false;
    Object.assign(undo, { mover: mark.seat, undone: 0, declined: [] });
  }
  if (undo.marks.push(mark) > MAX_MARKS) undo.marks.shift();
  // To move is to decline.
  delete undo.request;
}

function forget(undo: UndoState): void {
  undo.marks = [];
  delete undo.request;
}

/** The entry that starts a match. It says whether moves can be taken back, which a replay must know. */
export function startOf(rules: Rules, rated = false): Step & { type: "start" } {
  const { undo } = rules as TurnRules;
  return undo === true || (undo === "unrated" && !rated)
    ? { type: "start", undo: true }
    : { type: "start" };
}
