// The way back to a recent position. To copy the world at each move would cost more than the move,
// so a copy is kept only now and then, with the steps since.
import type { TurnRules } from "../contract.ts";
import type { Step } from "../journal.ts";
import { moveIn } from "../move.ts";
import { Referee } from "../referee.ts";
import {
  packState,
  unpackState,
  type MatchState,
  type TrailPlace,
  type UndoState,
} from "../state.ts";

/** A leg lasts until its copy has cost each step no more than this many characters, */
const CHARACTERS_PER_STEP = 50;
/** within these bounds, of which the upper one bounds the work of an undo. */
const LEG_STEPS = { least: 16, most: 1024 };

type Position = Pick<MatchState, "world" | "flow" | "log" | "wait" | "clock" | "random">;

/** Where the match stands now. */
export function placeOnTrail(rules: TurnRules, state: MatchState): TrailPlace {
  const { trail } = state.undo!;
  let leg = trail.at(-1);
  if (!leg || leg.closed) {
    const { world, flow, log, wait, clock, random } = packState(rules, state);
    const from = JSON.stringify({ world, flow, log, wait, clock, random } satisfies Position);
    trail.push((leg = { number: (leg?.number ?? 0) + 1, from, steps: [], closed: undefined }));
  }
  return { leg: leg.number, steps: leg.steps.length };
}

/** Notes a move or the end of a pause, which has just been taken. */
export function extendTrail({ trail }: UndoState, step: Step): void {
  const leg = trail.at(-1);
  if (!leg || leg.closed) return;
  const due = Math.max(LEG_STEPS.least, leg.from.length / CHARACTERS_PER_STEP);
  if (leg.steps.push(step) >= Math.min(LEG_STEPS.most, due)) leg.closed = true;
}

/** Drops the legs that no mark needs. After a jump, the last leg cannot be gone on with. */
export function trimTrail({ trail, marks }: UndoState, jumped: boolean): void {
  if (jumped) for (const leg of trail) leg.closed = true;
  for (let index = trail.length - 1; index >= 0; index--) {
    const { closed, number } = trail[index];
    if (closed && !marks.some(({ leg }) => leg === number)) trail.splice(index, 1);
  }
}

/** A copy of the match as it stood at a place. Its seats are the present ones. */
export function stateAt(rules: TurnRules, now: MatchState, place: TrailPlace): MatchState {
  const { from, steps } = now.undo!.trail.find(({ number }) => number === place.leg)!;
  const state: MatchState = unpackState(rules, {
    ...now,
    log: undefined,
    ...(JSON.parse(from) as Position),
  });
  const referee = new Referee(rules, state);
  for (const step of steps.slice(0, place.steps)) {
    state.at = step.at!;
    if (step.type === "move") referee.play(step.seat, moveIn(rules, state, step.move));
    else referee.expire();
  }
  return state;
}
