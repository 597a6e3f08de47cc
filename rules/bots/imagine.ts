// Playing on in a copy of a match.
import type { Seat, TurnRules, View } from "../contract.ts";
import type { Random } from "../random.ts";
import { viewOf, type MatchState } from "../state.ts";
import { turnMoves } from "../wait.ts";

/** Returns a function that makes copies of a match in play, each with what the seat cannot know redrawn. */
export function copier(
  rules: TurnRules,
  state: MatchState,
  seat: Seat,
): (random: Random) => MatchState {
  const json = JSON.stringify(state.world);
  const { wait, clock } = state;
  return (random) => {
    const world: unknown = JSON.parse(json);
    rules.scramble?.(world, seat, random);
    const seats = state.seats.map((each) => ({ ...each }));
    return {
      ...state,
      world,
      seats,
      wait: wait && { ...wait },
      clock: clock && { ...clock, banks: [...clock.banks] },
    };
  };
}

export function someMoves(
  rules: TurnRules,
  world: unknown,
  seat: Seat,
  _random: Random,
  _most: number,
): unknown[] {
  return turnMoves(rules, viewOf(rules, world, seat), seat);
}

export function randomMove(rules: TurnRules, world: unknown, seat: Seat, random: Random): unknown {
  return randomMoveFrom(rules, viewOf(rules, world, seat), seat, random);
}

export function randomMoveFrom(rules: TurnRules, view: View, seat: Seat, random: Random): unknown {
  const moves = turnMoves(rules, view, seat);
  return moves.length > 0 ? random.pick(moves) : undefined;
}
