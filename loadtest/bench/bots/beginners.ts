// Stand-ins for someone who has just learnt the rules, against which the easy bots are measured.
import type { Random, Seat } from "../../../rules/index.ts";
import { legalJumps, moveOf, type Jump } from "../../../games/oneleft/rules/board.ts";
import type { Board as Pegs } from "../../../games/oneleft/rules/rules.ts";
import { pointOf, type Point } from "../../../games/tictactoe/rules/cube.ts";
import { Position } from "../../../games/tictactoe/rules/position.ts";
import type { Board as Cube } from "../../../games/tictactoe/rules/rules.ts";

/** Completes and blocks lines, and otherwise adds to one of its longest open lines. */
export function tictactoeBeginner({ size, cells }: Cube, seat: Seat, random: Random): Point {
  const position = new Position(size, cells);
  const [urgent] = [...position.wins(seat), ...position.wins(1 - seat)];
  if (urgent !== undefined) return pointOf(size, urgent);
  for (let missing = 2; missing <= size; missing++) {
    const open = [...position.lines.keys()].filter((line) => position.lacks(line, seat, missing));
    if (open.length > 0) return pointOf(size, position.gap(random.pick(open)));
  }
  return pointOf(size, position.emptyCells()[0]);
}

/** Sees a win that is at most two of its own jumps away, and otherwise jumps at random. */
export function oneleftBeginner(
  { pegs }: Pegs,
  _seat: Seat,
  random: Random,
): ReturnType<typeof moveOf> {
  return moveOf(winningJump(pegs, 2) ?? random.pick(legalJumps(pegs)));
}

function winningJump(pegs: boolean[], depth: number): Jump | undefined {
  if (depth === 0) return undefined;
  return legalJumps(pegs).find((jump) => {
    const left = after(pegs, jump);
    return legalJumps(left).every((reply) => winningJump(after(left, reply), depth - 1));
  });
}

export function after(pegs: boolean[], { from, over, to }: Jump): boolean[] {
  return pegs.with(from, false).with(over, false).with(to, true);
}
