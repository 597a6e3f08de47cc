import type { Bot, BotTurn, Level, Seat } from "roomwright";
import { pointOf } from "./rules/cube.ts";
import { duelMove, type DuelBudget } from "./rules/duel.ts";
import { ANY_DEPTH } from "./rules/forcing.ts";
import { Position } from "./rules/position.ts";
import type { rules } from "./rules/rules.ts";

interface Style {
  /** The chance of noticing that another seat is one mark from a line. */
  alertness: number;
  /** A cell's promise is multiplied by a random number from 1 to 1 + `whim`. */
  whim: number;
  /** The chance of a move that is made without a thought. */
  idleness: number;
  duel?: DuelBudget;
}

const STYLES: Record<Level, Style> = {
  easy: { alertness: 0.6, whim: 4, idleness: 0.6 },
  medium: { alertness: 1, whim: 2, idleness: 0.1, duel: { nodes: 4000, depth: 2, planDepth: 0 } },
  hard: {
    alertness: 1,
    whim: 0.1,
    idleness: 0,
    duel: { nodes: 1_000_000, depth: ANY_DEPTH, planDepth: 3 },
  },
};

/** What an open line is worth, by how many marks it has. */
const WORTH = [1, 4, 12, 40, 130, 420, 1400, 4500];
/** Spoiling a line of each rival, against lengthening one's own. */
const CAUTION = 0.8;
/** Budgets are stated for the 76 lines of size 4, and a node costs a look at every line. */
const STANDARD_LINES = 76;

export const bot: Bot<typeof rules> = {
  searches: true,
  move({ shared: { size, cells, seats } }, turn) {
    const rivals = [...seats.filter((s) => s > turn.seat), ...seats.filter((s) => s < turn.seat)];
    return pointOf(size, chooseCell(new Position(size, cells), rivals, turn));
  },
};

/** `rivals` are in the order in which they move. */
function chooseCell(position: Position, rivals: Seat[], { seat, level, random }: BotTurn): number {
  const { alertness, whim, idleness, duel } = STYLES[level];
  const [win] = position.wins(seat);
  if (win !== undefined) return win;
  const [block] = rivals.flatMap((rival) => position.wins(rival));
  if (block !== undefined && random.float() < alertness) return block;

  const empty = position.emptyCells();
  if (random.float() < idleness) return random.pick(empty);
  const promise = new Float64Array(position.cells.length);
  for (const cell of empty) {
    promise[cell] = promiseOf(position, cell, seat, rivals) * (1 + whim * random.float());
  }
  const ranked = empty.sort((a, b) => promise[b] - promise[a]);
  // Among more seats no reply is forced, since any of them may block.
  if (!duel || rivals.length !== 1) return ranked[0];
  const nodes = duel.nodes * Math.min(1, STANDARD_LINES / position.lines.length);
  return duelMove(position, [seat, rivals[0]], ranked, { ...duel, nodes });
}

function promiseOf(position: Position, cell: number, seat: Seat, rivals: Seat[]): number {
  let promise = 0;
  for (const line of position.through[cell]) {
    const marks = position.filled[line];
    if (position.counts[seat][line] === marks) promise += WORTH[marks];
    else if (rivals.some((rival) => position.counts[rival][line] === marks)) {
      promise += (CAUTION * WORTH[marks]) / rivals.length;
    }
  }
  return promise;
}
