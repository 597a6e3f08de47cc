// Playing on in a copy of a match, the same for turn rules and flows. Bots and undo both do that.
import type { Seat, TurnRules, View } from "./contract.ts";
import { isFlow, type FlowDefinition } from "./flow/contract.ts";
import { flowCopier } from "./flow/copy.ts";
import { randomMoveFor } from "./flow/question.ts";
import { executionOf } from "./flow/replay.ts";
import type { Redraw } from "./flow/unseen.ts";
import { parse, stringify } from "./pack.ts";
import type { Random } from "./random.ts";
import { viewOf, type MatchState } from "./state.ts";
import { turnMoves } from "./waits/wait.ts";

/**
 * Returns a function that makes copies of a match in play, each with what the seat cannot know
 * redrawn. In a flow, whoever else had given a sealed answer is awaited again. `new Referee(rules,
 * copy, random)` plays on. A copy has the state's random key, so take that away first if need be.
 */
export function copier(
  rules: TurnRules,
  state: MatchState,
  seat: Seat,
  redraw?: Redraw,
): (random: Random) => MatchState {
  const imagineFlow = isFlow(rules)
    ? flowCopier(rules as FlowDefinition, state, seat, redraw)
    : undefined;
  const world = imagineFlow ? "" : stringify(rules, state.world, state.legacy);
  const { wait, clock } = state;
  return (random) => {
    const copy: MatchState = {
      ...state,
      seats: state.seats.map((each) => ({ ...each, moveIds: [] })),
      random: { ...state.random },
      wait: wait && { ...wait },
      clock: clock && { ...clock, banks: [...clock.banks] },
    };
    if (imagineFlow) imagineFlow(copy, random);
    else {
      copy.world = parse(rules, world);
      rules.scramble?.(copy.world, seat, random);
    }
    return copy;
  };
}

/** An awaited seat's legal moves: all, or `most` random ones if a pick of several has more. */
export function someMoves(
  rules: TurnRules,
  world: unknown,
  seat: Seat,
  random: Random,
  most: number,
): unknown[] {
  const open = executionOf(world)?.open;
  if (open) return open.someMoves(seat, random, most);
  return turnMoves(rules, viewOf(rules, world, seat), seat);
}

/** One of an awaited seat's legal moves, or undefined if it has none. */
export function randomMove(rules: TurnRules, world: unknown, seat: Seat, random: Random): unknown {
  const open = executionOf(world)?.open;
  if (open) return open.randomMove(seat, random);
  return randomMoveFrom(rules, viewOf(rules, world, seat), seat, random);
}

/** The same, for whoever has only the seat's view. */
export function randomMoveFrom(rules: TurnRules, view: View, seat: Seat, random: Random): unknown {
  if (view.question) return randomMoveFor(view.question, random);
  const moves = turnMoves(rules, view, seat);
  return moves.length > 0 ? random.pick(moves) : undefined;
}
