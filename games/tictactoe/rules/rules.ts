import { timeControl, turnRules, withDrawOffers, z, type Seat } from "roomwright";
import { cellAt, fullLines, pointOf, type Point } from "./cube.ts";

const options = z.object({
  size: z.int().min(3).max(8).default(4).meta({
    title: "Size",
    description: "Cells along an edge, and marks in a winning line.",
  }),
  players: z.int().min(1).max(8).default(2).meta({ title: "Players" }),
  ...timeControl.options,
});

/** A move changes one cell and `last`, and nothing else, to keep its patch small. */
export interface Board {
  size: number;
  /** At `x + size·y + size²·z`: 0, or the seat plus 1. */
  cells: number[];
  /** The cell marked last, or −1. */
  last: number;
  /** The seats still in. */
  seats: Seat[];
}

export interface World extends Board {
  /** The seat that was last asked to move. */
  turn: Seat;
  turnSeconds: number;
}

const AXES = ["x", "y", "z"] as const;

const boardRules = turnRules({
  options,
  clock: (chosen) => timeControl.clock(chosen),
  seats: ({ players }) => ({ min: players, max: players }),
  undo: "unrated",
  secrets: false,
  move: z.object({ x: z.int(), y: z.int(), z: z.int() }),

  setup: ({ size, ...time }, match): World => ({
    size,
    cells: new Array<number>(size * size * size).fill(0),
    last: -1,
    seats: [...match.seats],
    turn: -1,
    turnSeconds: timeControl.turnSeconds(time),
  }),

  shared: ({ size, cells, last, seats }): Board => ({ size, cells, last, seats }),

  moves({ shared: { size, cells } }) {
    const moves: Point[] = [];
    cells.forEach((mark, cell) => mark === 0 && moves.push(pointOf(size, cell)));
    return moves;
  },

  refuse({ shared: { size, cells } }, seat, move) {
    const axis = AXES.find((name) => move[name] < 0 || move[name] >= size);
    if (axis) return `That is outside the cube: ${axis} runs from 0 to ${size - 1}.`;
    const mark = cells[cellAt(size, move)];
    if (mark === 0) return undefined;
    return `That cell is taken${mark === seat + 1 ? " by your own mark" : ""}: pick an empty one.`;
  },

  // `refuse` is whole, and quicker than a search of the list.
  unlisted: () => true,

  play(world, seat, move) {
    world.last = cellAt(world.size, move);
    world.cells[world.last] = seat + 1;
  },

  leave(world, _seat, match) {
    world.seats = [...match.seats];
  },

  next(world) {
    const { size, cells, last, seats, turnSeconds } = world;
    if (fullLines(size, cells, last).length > 0) {
      return { winners: [cells[last] - 1], reason: "line" };
    }
    if (!cells.includes(0)) return { winners: [], reason: "full cube" };
    world.turn = seats.find((seat) => seat > world.turn) ?? seats[0];
    return { wait: [world.turn], ms: turnSeconds > 0 ? 1000 * turnSeconds : undefined };
  },
});

export const rules = withDrawOffers(boardRules);
