// Positions that the dev page can open, and that tests and `roomwright check` start from.
import { localMatch } from "roomwright/testing";
import { game } from "./game.ts";

export function oneHoldFromTheGoal() {
  const match = localMatch(game);
  match.world.scores = [45, 48];
  match.world.pot = 5;
  return match;
}
