import { localMatch } from "roomwright/testing";
import { connectFour } from "./game.ts";

export function after(columns: number[]) {
  const match = localMatch(connectFour);
  for (const column of columns) {
    const refusal = match.move(match.awaited[0], { column });
    if (refusal) throw new Error(refusal);
  }
  return match;
}

export const oneFromADiagonal = () => after([0, 1, 1, 2, 2, 3, 2, 3, 3, 6]);
