/** A point of the map: `row × cols + column`. */
export type Cell = number;

/** Above every cell of the largest map, and still a `uint16`. */
export const NOWHERE: Cell = 0xffff;

export const UNKNOWN = 0;
export const ROCK = " ".charCodeAt(0);
export const ROOM = ".".charCodeAt(0);
export const PASSAGE = "#".charCodeAt(0);

export interface Grid {
  readonly rows: number;
  readonly cols: number;
  /** The code of each cell's map character or, in a player's chart, `UNKNOWN`. */
  readonly cells: Uint8Array;
}

export type Direction = readonly [right: number, down: number];

export const STEP_KEYS = ["h", "l", "j", "k", "y", "u", "b", "n"] as const;
export type StepKey = (typeof STEP_KEYS)[number];
export type MoveKey = StepKey | Uppercase<StepKey>;

export const DIRECTIONS: Record<StepKey, Direction> = {
  h: [-1, 0],
  l: [1, 0],
  j: [0, 1],
  k: [0, -1],
  y: [-1, -1],
  u: [1, -1],
  b: [-1, 1],
  n: [1, 1],
};

export const MOVE_KEYS: readonly MoveKey[] = [...STEP_KEYS, ...STEP_KEYS.map(sprintKey)];

export function sprintKey(key: StepKey): MoveKey {
  return key.toUpperCase() as MoveKey;
}

/** `terrain` is every row at full width, with nothing between rows. */
export function gridOf(rows: number, cols: number, terrain: string): Grid {
  const cells = new Uint8Array(rows * cols);
  for (let cell = 0; cell < cells.length; cell++) cells[cell] = terrain.charCodeAt(cell);
  return { rows, cols, cells };
}

export function rowOf({ cols }: Grid, cell: Cell): number {
  return Math.floor(cell / cols);
}

export function columnOf({ cols }: Grid, cell: Cell): number {
  return cell % cols;
}

/** Whether a player can stand there. */
export function isSpot({ cells }: Grid, cell: Cell): boolean {
  return cells[cell] === ROOM || cells[cell] === PASSAGE;
}

/** `NOWHERE` beyond the map's edge. */
export function neighbour(grid: Grid, cell: Cell, [right, down]: Direction): Cell {
  const column = columnOf(grid, cell) + right;
  const row = rowOf(grid, cell) + down;
  const inside = column >= 0 && column < grid.cols && row >= 0 && row < grid.rows;
  return inside ? row * grid.cols + column : NOWHERE;
}

/** The spots that a key leads over, in order. The server moves by this, and clients predict by it. */
export function pathOf(grid: Grid, from: Cell, key: MoveKey): Cell[] {
  const stepKey = key.toLowerCase() as StepKey;
  const direction = DIRECTIONS[stepKey];
  const path: Cell[] = [];
  let cell = neighbour(grid, from, direction);
  for (; isSpot(grid, cell); cell = neighbour(grid, cell, direction)) {
    path.push(cell);
    if (key === stepKey) break;
  }
  return path;
}
