// How a step gets into a match's play, and so into its journal.
import { scoresOfTheLiving } from "../rules/halt.ts";
import type { Step } from "../rules/journal.ts";
import { countIn } from "../rules/state.ts";
import type { Refused } from "../rules/text/refusals.ts";
import { timeOf, touch, type Match } from "./match.ts";

/** Gives a step to the machine of play and, unless that refuses it, to the journal. */
export function take(match: Match, step: Step): Refused | undefined {
  const { machine } = match;
  const isTick = step.type === "tick";
  const seated = countIn(machine.state);
  const at = Math.floor(Math.max(machine.state.at, timeOf(match)));
  const refusal = machine.apply(isTick ? step : { ...step, at });
  if (refusal) return refusal;
  match.steps.push(machine.taken!);
  if (machine.fault) match.effects.push({ type: "fault", error: machine.fault.error });

  const { state } = machine;
  if (match.record.arena) keepScores(match);
  const isRoutine = isTick || step.type === "move" || step.type === "timeout";
  if (!isRoutine || state.phase === "over" || countIn(state) !== seated) {
    match.rosterChanged = true;
    touch(match);
  } else if (isTick) match.unshownTicks++;
  else if (match.isRealTime && step.type === "move" && state.seats[step.seat].bot) return undefined;
  else if (match.changed === "nothing") match.changed = "play";
  return undefined;
}

function keepScores(match: Match): void {
  const { machine } = match;
  const { outcome, seats } = machine.state;
  const scores = outcome && !match.blind ? scoresOfTheLiving(machine) : machine.takeScores();
  for (const { seat, score } of scores) {
    const { player, name, bot } = seats[seat];
    if (!bot) match.scores = [...(match.scores ?? []), { player, name, score }];
  }
}

/** For a game's code that throws outside a step, as in a view or a bot. A result that stands is kept. */
export function abort(match: Match, error: unknown): void {
  match.effects.push({ type: "fault", error });
  take(match, { type: "halt", reason: "aborted" });
}
