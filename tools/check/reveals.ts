// Whether a step showed a seat something that it did not know. The step is taken again in worlds
// that the seat could not tell from the real one: if it then sees anything else, it has learnt.
import type { Seat, TurnRules } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { isFlow } from "../../rules/flow/contract.ts";
import { copier } from "../../rules/imagine.ts";
import type { Step } from "../../rules/journal.ts";
import { Referee, type Emitted } from "../../rules/referee.ts";
import { viewOf, type MatchState } from "../../rules/state.ts";

/** A secret that could have been otherwise one time in five is then missed one time in 1,000. */
const WORLDS = 32;
/** A `scramble` that changes nothing so many times has nothing to hide. */
const LOOKS_FOR_A_SECRET = 10;

interface TakenStep {
  /** A copy of the state before it. */
  earlier(): MatchState;
  /** A move, or the end of a pause. */
  step: Step;
  state: MatchState;
  emitted: Emitted[];
}

export function isShownSecret(rules: TurnRules, taken: TakenStep, seat: Seat): boolean {
  const { state, step } = taken;
  if (!rules.scramble) {
    // Without `scramble`, whatever the view leaves out may be a secret.
    if (rules.own || !sameData(rules.shared(state.world), state.world)) return true;
    if (!isFlow(rules)) return false;
  }
  const seen = sightOf(rules, state, taken.emitted, seat);
  const random = seededRandom("reveals", state.turns, seat);
  try {
    const earlier = taken.earlier();
    const copy = copier(rules, earlier, seat);
    let hasSecrets = isFlow(rules);
    for (let count = 0; count < (hasSecrets ? WORLDS : LOOKS_FOR_A_SECRET); count++) {
      const other = copy(random);
      hasSecrets ||= !sameData(other.world, earlier.world);
      if (!hasSecrets) continue;
      const referee = new Referee(rules, other);
      if (step.type !== "move") referee.expire();
      else if (referee.refusal(step.seat, step.move) !== undefined) return true;
      else referee.play(step.seat, rules.move.parse(step.move));
      if (!sameData(sightOf(rules, other, referee.emitted, seat), seen)) return true;
    }
    return false;
  } catch {
    // The step could not have happened in that world, and the seat now knows so.
    return true;
  }
}

function sightOf(rules: TurnRules, state: MatchState, emitted: Emitted[], seat: Seat): unknown {
  const events = emitted.filter(({ to = seat }) => to === seat);
  // A copy of a flow awaits again those whose answers are sealed.
  const awaited = state.flow ? undefined : state.wait?.seats;
  return [viewOf(rules, state.world, seat), events, state.phase, awaited];
}
