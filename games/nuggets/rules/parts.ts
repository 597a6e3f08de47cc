import type { Cell } from "./grid.ts";

/** Cells side by side in one row, up to but not including `end`. */
export interface Stretch {
  start: Cell;
  end: Cell;
}

/**
 * The groups of cells that touch by a side or a corner, among those that `pattern` finds in runs.
 * Groups and their runs are in reading order. It goes by runs, since the largest map has 65,000
 * cells and every other match waits meanwhile.
 */
export function partsOf(terrain: string, cols: number, pattern: RegExp): Stretch[][] {
  const runs = runsOf(terrain, cols, pattern);
  /** Leads from each run towards the first of its group. */
  const earlier = runs.map((_, index) => index);
  function firstOf(index: number): number {
    while (earlier[index] !== index) index = earlier[index] = earlier[earlier[index]];
    return index;
  }

  for (let index = 0, above = 0; index < runs.length; index++) {
    const { start, end } = runs[index];
    const rowStart = start - (start % cols);
    const from = Math.max(start - 1, rowStart) - cols;
    const to = Math.min(end + 1 - cols, rowStart);
    while (runs[above].end <= from) above++;
    for (let other = above; runs[other].start < to; other++) {
      const mine = firstOf(index);
      const theirs = firstOf(other);
      earlier[Math.max(mine, theirs)] = Math.min(mine, theirs);
    }
  }

  const parts: Stretch[][] = [];
  const byFirst = Array<Stretch[]>(runs.length);
  runs.forEach((run, index) => {
    const first = firstOf(index);
    if (first === index) parts.push((byFirst[first] = [run]));
    else byFirst[first].push(run);
  });
  return parts;
}

function runsOf(terrain: string, cols: number, pattern: RegExp): Stretch[] {
  const runs: Stretch[] = [];
  for (let rowStart = 0; rowStart < terrain.length; rowStart += cols) {
    const line = terrain.slice(rowStart, rowStart + cols);
    for (let found; (found = pattern.exec(line));) {
      runs.push({ start: rowStart + found.index, end: rowStart + pattern.lastIndex });
    }
  }
  return runs;
}
