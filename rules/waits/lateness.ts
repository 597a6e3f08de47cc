import type { Step } from "../journal.ts";
import { isAwaited, type MatchState } from "../state.ts";

/** Whether a deadline is running in a match that some person is still in. */
export function hasTimeToMove({ wait, seats }: MatchState): boolean {
  return wait?.dueAt !== undefined && seats.some(({ bot, out }) => !bot && out === undefined);
}

/** Whether this step, which has yet to be taken, is a deadline that a person lets pass. */
export function isMissed(state: MatchState, step: Step): boolean {
  return (
    step.type === "timeout" && state.seats.some(({ bot }, seat) => !bot && isAwaited(state, seat))
  );
}

/** Whether deadline after deadline has passed with no move by a person: two for each, or three. */
export function isNeglected({ missed = 0, seats }: MatchState): boolean {
  const people = seats.filter(({ bot, out }) => !bot && out === undefined).length;
  return missed >= Math.max(3, 2 * people);
}

/** Notes a step that was taken. `timed` and `missed` are as they were found just before it. */
export function noteLateness(state: MatchState, step: Step, timed: boolean, missed: boolean): void {
  if (timed) state.timedAt = state.at;
  if (missed) state.missed = (state.missed ?? 0) + 1;
  else if (state.missed && step.type === "move" && !state.seats[step.seat].bot) state.missed = 0;
}
