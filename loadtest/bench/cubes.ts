// Matches of 4×4×4 tic-tac-toe that follow one script, for the benchmarks of a move.

import type { Room } from "@colyseus/sdk";
import { seededRandom } from "../../rules/index.ts";
import { fullLines, pointOf, type Point } from "../../games/tictactoe/rules/cube.ts";
import { inFlight, type Rig } from "./rig.ts";

export const MOVES_A_MATCH = 40;
export const MOVES_IN_FLIGHT = 25;
const JOINS_IN_FLIGHT = 25;
const SIZE = 4;

/** Random moves, of which the last alone makes a line. */
export const SCRIPT: Point[] = (() => {
  const random = seededRandom("script");
  for (;;) {
    const cells = new Array<number>(SIZE ** 3).fill(0);
    const order = random.shuffle([...cells.keys()]);
    const last = order.findIndex((cell, turn) => {
      cells[cell] = 1 + (turn % 2);
      return fullLines(SIZE, cells, cell).length > 0;
    });
    if (last === MOVES_A_MATCH - 1)
      return order.slice(0, last + 1).map((cell) => pointOf(SIZE, cell));
  }
})();

/** By default they are public and rated, with a turn clock, as a player would make them. */
export function openCubes(
  rig: Rig,
  count: number,
  settings = {},
  game = "tictactoe",
): Promise<Room[][]> {
  return inFlight(count, JOINS_IN_FLIGHT, () => rig.match(game, 2, settings));
}

/** Plays the script's moves from `first` to before `end`, going round the matches. */
export async function playCubes(matches: Room[][], first: number, end: number): Promise<void> {
  const previous: Promise<unknown>[] = [];
  await inFlight(matches.length * (end - first), MOVES_IN_FLIGHT, (index) => {
    const match = index % matches.length;
    const turn = first + Math.floor(index / matches.length);
    const move = (): Promise<unknown> =>
      matches[match][turn % 2].request("move", { move: SCRIPT[turn], id: turn });
    return (previous[match] = (previous[match] ?? Promise.resolve()).then(move));
  });
}
