import { timeControl, turnRules, withDrawOffers, z, type Seat } from "roomwright";
import { areTwoApart, CENTRE, countPegs, HOLES, isHole, legalJumps } from "./board.ts";
import { moveOf, squareAt, SQUARES, WIDTH } from "./board.ts";

const options = z.object({
  players: z.int().min(1).max(2).default(2).meta({
    title: "Players",
    description: "Alone, it is the classic puzzle, with no clock unless you set one.",
  }),
  ...timeControl.options,
});

const coordinate = z
  .int()
  .min(0)
  .max(WIDTH - 1);
const point = z.object({ x: coordinate, y: coordinate });

export interface Board {
  players: number;
  /** At `x + 7·y`. The sixteen corner squares are never true. */
  pegs: boolean[];
  /** The squares of the last jump, or −1. */
  lastFrom: number;
  lastTo: number;
}

export interface World extends Board {
  turn: Seat;
  turnSeconds: number;
}

const boardRules = turnRules({
  options,
  clock: (chosen) => timeControl.clock(chosen),
  seats: ({ players }) => ({ min: players, max: players }),
  move: z.object({ from: point, to: point }),

  setup: ({ players, ...time }): World => ({
    players,
    pegs: SQUARES.map((square) => square !== CENTRE && HOLES.includes(square)),
    lastFrom: -1,
    lastTo: -1,
    turn: 0,
    turnSeconds: timeControl.turnSeconds(time),
  }),

  shared: ({ players, pegs, lastFrom, lastTo }): Board => ({ players, pegs, lastFrom, lastTo }),

  moves: ({ shared }) => legalJumps(shared.pegs).map(moveOf),

  refuse({ shared: { pegs } }, _seat, { from, to }) {
    if (!isHole(from) || !isHole(to)) return "That is off the board: the corners have no holes.";
    if (!pegs[squareAt(from)]) return "There is no peg in that hole to jump with.";
    if (!areTwoApart(from, to)) return "A peg jumps two holes, along a row or a column.";
    if (pegs[squareAt(to)]) return "A peg must land in an empty hole.";
    if (!pegs[(squareAt(from) + squareAt(to)) / 2]) return "There is no peg to jump over.";
    return undefined;
  },

  play(world, seat, move) {
    const from = (world.lastFrom = squareAt(move.from));
    const to = (world.lastTo = squareAt(move.to));
    world.pegs[from] = world.pegs[(from + to) / 2] = false;
    world.pegs[to] = true;
    world.turn = (seat + 1) % world.players;
  },

  next({ players, pegs, turn, turnSeconds }) {
    if (legalJumps(pegs).length > 0) {
      return { wait: [turn], ms: turnSeconds > 0 ? 1000 * turnSeconds : undefined };
    }
    const left = countPegs(pegs);
    if (left === 1) return { winners: players === 1 ? [0] : [], reason: "one peg left" };
    if (players === 1) return { winners: [], reason: `${left} pegs left` };
    return { winners: [1 - turn], reason: "last jump" };
  },
});

export const rules = withDrawOffers(boardRules);
