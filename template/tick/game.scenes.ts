// Positions that the dev page can open, and that tests and `roomwright check` start from.
import { localMatch } from "roomwright/testing";
import { game } from "./game.ts";

export function nextToTheStar() {
  const match = localMatch(game);
  Object.assign(match.world.runners[0], { x: 100, y: 100 });
  match.world.star = { x: 135, y: 100 };
  return match;
}
