export interface Point {
  x: number;
  y: number;
  z: number;
}

/** The cells of one winning line, from end to end. */
export type Line = readonly number[];

export interface Cube {
  lines: readonly Line[];
  /** For each cell, the indices in `lines` of those that pass through it. */
  through: readonly (readonly number[])[];
}

export function cellAt(size: number, { x, y, z }: Point): number {
  return x + size * (y + size * z);
}

export function pointOf(size: number, cell: number): Point {
  const row = Math.floor(cell / size);
  return { x: cell % size, y: row % size, z: Math.floor(row / size) };
}

const cubes: Cube[] = [];

export function cubeOf(size: number): Cube {
  return (cubes[size] ??= makeCube(size));
}

function makeCube(size: number): Cube {
  // Along a line, each coordinate stands still, rises from 0 or falls to 0.
  const rising = Array.from({ length: size }, (_, i) => i);
  const courses = [...rising.map((at) => rising.map(() => at)), rising, rising.toReversed()];
  const lines: Line[] = [];
  const through = Array.from({ length: size * size * size }, (): number[] => []);
  for (const zs of courses) {
    for (const ys of courses) {
      for (const xs of courses) {
        const line = rising.map((i) => cellAt(size, { x: xs[i], y: ys[i], z: zs[i] }));
        // This drops the lines that stand still, and one of the two directions of all others.
        if (line[0] >= line[1]) continue;
        for (const cell of line) through[cell].push(lines.length);
        lines.push(line);
      }
    }
  }
  return { lines, through };
}

/** The lines through a cell that its owner has filled. */
export function fullLines(size: number, cells: readonly number[], cell: number): Line[] {
  const mark = cells[cell];
  if (!mark) return [];
  const { lines, through } = cubeOf(size);
  const full: Line[] = [];
  for (const index of through[cell]) {
    if (lines[index].every((other) => cells[other] === mark)) full.push(lines[index]);
  }
  return full;
}
