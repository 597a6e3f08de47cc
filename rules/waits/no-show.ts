import type { Step } from "../journal.ts";
import type { MatchState, SeatState } from "../state.ts";

/**
 * Whether this step, which has yet to be taken, is the lateness of a seat that has never moved. A
 * latecomer does not count, or anyone could spoil the others' match.
 */
export function isNoShow({ phase, seats, wait }: MatchState, step: Step): boolean {
  if (phase !== "playing") return false;
  if (step.type === "leave") return step.reason === "away" && neverCame(seats[step.seat]);
  if (step.type !== "timeout" || !wait || wait.seats === "anyone") return false;
  return wait.seats.some((seat) => neverCame(seats[seat]));
}

function neverCame(seat: SeatState | undefined): boolean {
  return !seat?.moved && !seat?.late;
}

/** Notes a step that was taken. Play that goes on after a no-show does not end because of it. */
export function noteMoves(state: MatchState, step: Step): void {
  if (step.type === "move") state.seats[step.seat].moved = (state.seats[step.seat].moved ?? 0) + 1;
  else if (step.type !== "tick") return;
  else for (const seat in step.inputs) state.seats[Number(seat)].moved ??= 1;
  state.noShow = undefined;
}
