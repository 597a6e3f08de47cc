// Positions that the dev page can open, and that tests and `roomwright check` start from.
import { localMatch } from "roomwright/testing";
import { game } from "./game.ts";

export function lastPrize() {
  const match = localMatch(game);
  for (let card = 1; card < 7; card++) {
    match.move(0, { answer: card });
    match.move(1, { answer: 8 - card });
  }
  return match;
}
