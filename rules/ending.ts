import type { Outcome, Rules, Seat } from "./contract.ts";
import { expectKeys } from "./mistakes.ts";
import { finalOutcome, ordered } from "./outcome.ts";
import { countIn, seatsIn, type FinalOutcome, type MatchState } from "./state.ts";
import { banksAt } from "./waits/clock.ts";
import { AGREED } from "./waits/draw-offers.ts";

const OUTCOME_KEYS = ["winners", "reason", "scores", "teams", "ranks"];

/** Ends a match with the outcome that its rules gave. `lastOut` are the seats that went out last. */
export function finishMatch(
  rules: Rules,
  state: MatchState,
  given: Outcome,
  lastOut: Seat[],
): void {
  const outcome = finalOutcome(given, state.seats.length);
  if (state.legacy) return endMatch(state, outcome);
  expectKeys("The outcome", given, OUTCOME_KEYS);
  if (given === AGREED && state.seats.some(({ out }) => out === "eliminated")) {
    outcome.ranks = Object.fromEntries(seatsIn(state).map((seat) => [seat, 1]));
  }
  // Whoever is the last to go from a table of several has outlasted the others.
  const last = countIn(state) === 0 && state.seats.length > 1 ? lastOut : [];
  const seats = state.seats.map((each, seat) => (last.includes(seat) ? {} : each));
  endMatch(state, ordered(outcome, seats, rules.bestScore));
}

/** Ends a match with no result. */
export function haltMatch(state: MatchState, reason: string, scores?: Outcome["scores"]): void {
  endMatch(state, { winners: [], reason, halted: true, ...(scores && { scores }) });
}

export function endMatch(state: MatchState, outcome: FinalOutcome): void {
  state.phase = "over";
  state.outcome = outcome;
  if (state.clock) state.clock.banks = banksAt(state, state.at)!;
  state.wait = undefined;
}
