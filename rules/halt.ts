// The scores of a match that ends with no result. A copy of the match is asked, so nothing moves.
import type { Outcome, Rules, Seat } from "./contract.ts";
import type { Halt, Step } from "./journal.ts";
import { seatsIn, snapshotOf, type MatchState } from "./state.ts";

export interface SeatScore {
  seat: Seat;
  score: number;
}

/** As much of a `Machine` as is needed here. */
interface Played {
  readonly rules: Rules;
  readonly state: MatchState;
  readonly fault: unknown;
  fork(snapshot?: string): Played;
  apply(step: Step): unknown;
  takeScores(): SeatScore[];
}

/** Those that the rules give a match which is about to be halted. */
export function scoresAtHalt(machine: Played, reason: Halt): Outcome["scores"] {
  const { rules, state } = machine;
  const isAsked = reason === "stopped" && state.phase === "playing" && !state.legacy;
  if (!isAsked || !(rules.finish ?? rules.join)) return undefined;
  const copy = machine.fork();
  copy.apply({ type: "finish" });
  return copy.state.outcome?.scores;
}

/** For an arena that has been halted: what `leave` gives those whose lives that has ended. */
export function scoresOfTheLiving(machine: Played): SeatScore[] {
  const { rules, state } = machine;
  const scores: SeatScore[] = [];
  if (state.world === undefined) return scores;
  try {
    const before = snapshotOf(rules, { ...state, phase: "playing", outcome: undefined });
    let copy: Played | undefined;
    for (const seat of seatsIn(state)) {
      if (state.seats[seat].bot) continue;
      // One seat's `leave` may be what throws.
      if (!copy || copy.fault) copy = machine.fork(before);
      copy.apply({ type: "leave", seat, reason: "removed" });
      scores.push(...copy.takeScores());
    }
  } catch {
    // The arena may have been aborted because its world cannot be copied.
  }
  return scores;
}
