import type { Step } from "../journal.ts";
import { isAwaited, type MatchState, type PendingWait } from "../state.ts";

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

/** Notes a step that was taken. `missed` is as it was found just before it. */
export function noteLateness(state: MatchState, step: Step, missed: boolean): void {
  if (missed) state.missed = (state.missed ?? 0) + 1;
  else if (state.missed && step.type === "move" && !state.seats[step.seat].bot) state.missed = 0;
}

/** Notes those whom the wait of that number awaited before the step, and who have lost their chance. */
export function notePassedOver(
  state: MatchState,
  step: Step,
  number: number,
  awaited: PendingWait["seats"],
): void {
  const mover = step.type === "move" ? state.seats[step.seat] : undefined;
  if (mover?.passedOver !== undefined) mover.passedOver = undefined;
  const goesOn = state.wait?.number === number;
  if (goesOn && awaited === "anyone") return;
  for (const seat of awaited === "anyone" ? state.seats.keys() : awaited) {
    const isLeftOut = state.seats[seat] !== mover && !(goesOn && isAwaited(state, seat));
    if (isLeftOut) state.seats[seat].passedOver = number;
  }
}
