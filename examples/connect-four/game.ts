import { defineGame, schema, t, turnRules, z } from "roomwright";

export const [WIDTH, HEIGHT] = [7, 6];
const COLUMNS = [0, 1, 2, 3, 4, 5, 6];

/** The cells of a line of four through `cell`, if there is one. */
export function lineThrough(cells: number[], cell: number): number[] | undefined {
  const [x, y] = [cell % WIDTH, Math.floor(cell / WIDTH)];
  for (const [dx, dy] of [
    [1, 0],
    [0, 1],
    [1, 1],
    [1, -1],
  ]) {
    let run: number[] = [];
    for (let step = -3; step <= 3; step++) {
      const at = x + step * dx + WIDTH * (y + step * dy);
      const isSame = COLUMNS.includes(x + step * dx) && cells[at] === cells[cell];
      run = isSame ? [...run, at] : [];
      if (run.length === 4) return run;
    }
  }
}

export const rules = turnRules({
  seats: 2,
  undo: true,
  move: z.object({ column: z.int() }),
  // Row by row from the top left. A cell holds 0, or its owner's seat plus 1.
  setup: () => ({ cells: new Array<number>(WIDTH * HEIGHT).fill(0), last: -1 }),
  shared: (world) => world,
  moves: ({ shared }) => COLUMNS.filter((x) => !shared.cells[x]).map((column) => ({ column })),
  play(world, seat, { column }) {
    world.last = world.cells.findLastIndex((disc, cell) => !disc && cell % WIDTH === column);
    world.cells[world.last] = seat + 1;
  },
  next({ cells, last }, match) {
    const mover = last < 0 ? 1 : cells[last] - 1;
    if (last >= 0 && lineThrough(cells, last)) return { winners: [mover], reason: "four in a row" };
    if (!cells.includes(0)) return { winners: [], reason: "full board" };
    return { wait: [match.after(mover)], ms: 60_000 };
  },
});

export const connectFour = defineGame({
  name: "connect-four",
  title: "Connect Four",
  description: "Drop discs in turn. Four in a row wins.",
  rules,
  schema: { shared: schema({ cells: t.array("uint8"), last: t.int8() }) },
  view: () => import("./view.ts"),
});
