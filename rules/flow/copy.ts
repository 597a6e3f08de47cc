import type { Seat } from "../contract.ts";
import { sameWorld } from "../digest.ts";
import { parse, stringify } from "../pack.ts";
import type { Random } from "../random.ts";
import type { MatchState } from "../state.ts";
import type { FlowDefinition } from "./contract.ts";
import type { FlowRecord } from "./record.ts";
import { keepingParts, overwrite, partsOf } from "./parts.ts";
import { adopt, replayRound } from "./replay.ts";
import { findUnseen, withoutSealed, type Redraw } from "./unseen.ts";

/** Redrawing costs several copies, so a search draws from a stock of this many rounds. */
const IMAGINED_ROUNDS = 64;

/** Returns a function that gives a copy of the state its own execution, as the seat might imagine it. */
export function flowCopier(
  rules: FlowDefinition,
  state: MatchState,
  seat: Seat,
  redraw?: Redraw,
): (copy: MatchState, random: Random) => void {
  const [record, sealed] = withoutSealed(state.flow!, seat);
  const { world: replayed } = replayRound(rules, state, record);
  const rigged =
    !sameWorld(rules, replayed, state.world) && stringify(rules, state.world, state.legacy);
  // What two executions have in common belongs to the game's module, and must never be changed.
  const constants = partsOf(replayed);
  const awaitedAgain = sealed.filter((other) => state.seats[other].out === undefined);
  const rounds: FlowRecord[] = [];

  return (copy, random) => {
    redraw ??= atOnce(findUnseen(rules, state, seat, random));
    const isStocked = rounds.length === IMAGINED_ROUNDS;
    const round = isStocked ? random.pick(rounds) : rounds[rounds.push(redraw()) - 1];
    const execution = replayRound(rules, state, round);
    const { world } = execution;
    if (rigged) overwrite(rules, world, parse(rules, rigged) as object);
    keepingParts(
      world,
      (part) => !constants.has(part),
      () => rules.scramble?.(world, seat, random),
    );
    const now = round.inputs.at(-1)?.now ?? round.start.now;
    execution.record.inputs.push({
      type: "scramble",
      world: stringify(rules, world, state.legacy),
      now,
    });
    adopt(copy, execution);
    copy.wait!.seats = [...(copy.wait!.seats as Seat[]), ...awaitedAgain];
  };
}

function atOnce<Result>(steps: Iterator<void, Result>): Result {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}
