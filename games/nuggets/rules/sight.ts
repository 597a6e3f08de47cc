// Sight, in whole numbers. A line is blocked where it meets a grid point that is not a room spot,
// or passes between two such points. Common field-of-view algorithms treat cells as squares or
// diamonds and give other answers, so `look` casts the exact shadows of those points and pairs.

import { columnOf, NOWHERE, ROOM, rowOf, UNKNOWN, type Cell, type Grid } from "./grid.ts";

/** A chart's gaps count as clear: a line can pass by a room spot that is itself hidden. */
function isClear(code: number): boolean {
  return code === ROOM || code === UNKNOWN;
}

/** Whether each of two cells is in sight of the other. */
export function sees(grid: Grid, from: Cell, to: Cell): boolean {
  const right = columnOf(grid, to) - columnOf(grid, from);
  const down = rowOf(grid, to) - rowOf(grid, from);
  const [columns, rows] = [Math.abs(right), Math.abs(down)];
  const [nextColumn, nextRow] = [Math.sign(right), Math.sign(down) * grid.cols];
  return (
    crosses(grid.cells, from, columns, nextColumn, rows, nextRow) &&
    crosses(grid.cells, from, rows, nextRow, columns, nextColumn)
  );
}

/** Whether a line that goes `ahead` and `aside` gets through all the ranks between its ends. */
function crosses(
  cells: Uint8Array,
  from: Cell,
  ahead: number,
  aheadStride: number,
  aside: number,
  asideStride: number,
): boolean {
  const whole = Math.floor(aside / ahead);
  const stride = aheadStride + whole * asideStride;
  const part = aside - whole * ahead;
  for (let rank = 1, near = from, remainder = 0; rank < ahead; rank++) {
    near += stride;
    remainder += part;
    if (remainder >= ahead) {
      remainder -= ahead;
      near += asideStride;
    }
    if (isClear(cells[near])) continue;
    if (remainder === 0 || !isClear(cells[near + asideStride])) return false;
  }
  return true;
}

/** An eighth of the view: the cells `rank` steps ahead and 0 to `rank` steps aside. */
interface Octant {
  aheadStride: number;
  asideStride: number;
  /** Steps to the map's edge. */
  maxAhead: number;
  maxAside: number;
  skips: Uint8Array;
}

/** Carrying a beam one rank on costs about as much as examining this many cells. */
const BEAM_WORK = 8;

const NO_SKIPS = new Uint8Array(NOWHERE);
/** More than any look takes, and unlike `Infinity` a small integer, which keeps `sweep` fast. */
const ALL_WORK = 0x3fff_ffff;

/** What looks have found. With a callback for each cell, each new caller would slow `sweep` down. */
export interface Finds {
  /** A chart's cells, which each look fills in. */
  known: Uint8Array;
  /** 1 for each cell that was unknown until then. */
  news: Uint8Array;
  count: number;
}

/** With nothing known, so that all in sight is news. */
export function noFinds({ cells }: Grid): Finds {
  const news = new Uint8Array(cells.length);
  return { known: news, news, count: 0 };
}

/** 1 for each cell in sight. */
export function allInSight(grid: Grid, from: Cell): Uint8Array {
  const finds = noFinds(grid);
  if (from !== NOWHERE) look(grid, from, finds);
  return finds.news;
}

/**
 * Adds what is in sight to `finds`, and returns the work done, in cells examined. That follows what
 * is in sight, whatever the size of the map. `skips` spare time, and leave the work as it is, since
 * the length of a sprint depends on it. It gives up once the work is past `most`.
 */
export function look(grid: Grid, from: Cell, finds: Finds, skips?: Skips, most = ALL_WORK): number {
  const [row, column] = [rowOf(grid, from), columnOf(grid, from)];
  note(finds, grid.cells, from);
  let work = 0;
  for (const right of [-1, 1]) {
    for (const down of [-1, 1]) {
      const columns = right < 0 ? column : grid.cols - 1 - column;
      const rows = down < 0 ? row : grid.rows - 1 - row;
      const stride = down * grid.cols;
      for (const octant of [
        {
          aheadStride: right,
          asideStride: stride,
          maxAhead: columns,
          maxAside: rows,
          skips: skips?.get(stride) ?? NO_SKIPS,
        },
        {
          aheadStride: stride,
          asideStride: right,
          maxAhead: rows,
          maxAside: columns,
          skips: skips?.get(right) ?? NO_SKIPS,
        },
      ]) {
        work += sweep(grid.cells, from, octant, finds, most - work);
      }
    }
  }
  return work;
}

function note(finds: Finds, cells: Uint8Array, cell: Cell): void {
  if (finds.known[cell] !== UNKNOWN) return;
  finds.known[cell] = cells[cell];
  finds.news[cell] = 1;
  finds.count++;
}

/**
 * Follows beams outwards. A beam is the slopes strictly between two fractions, all of which reach
 * as far as its rank. A key can take millions, so those that wait are five plain numbers each.
 */
function sweep(cells: Uint8Array, from: Cell, octant: Octant, finds: Finds, most: number): number {
  const { aheadStride, asideStride, maxAhead, maxAside, skips } = octant;
  const waiting = [1, -1, 1, 2, 1];
  let work = 0;
  while (waiting.length > 0 && work <= most) {
    const highRun = waiting.pop()!;
    const highRise = waiting.pop()!;
    let lowRun = waiting.pop()!;
    let lowRise = waiting.pop()!;
    for (let rank = waiting.pop()!; rank <= maxAhead && highRise > 0; rank++) {
      if (lowRise >= lowRun || lowRise * rank >= maxAside * lowRun) break;
      const first = Math.max(0, ((lowRise * rank) / lowRun) | 0);
      const last = Math.min(rank, maxAside, ((highRise * rank) / highRun) | 0);
      work += BEAM_WORK + last - first + 1;
      // The lower edge of what is left of the beam.
      let rise = lowRise;
      let run = lowRun;
      const start = from + rank * aheadStride;
      for (let aside = first; aside <= last; aside++) {
        aside += skips[start + aside * asideStride];
        if (aside > last) break;
        const cell = start + aside * asideStride;
        if (aside * lowRun > lowRise * rank && aside * highRun < highRise * rank)
          note(finds, cells, cell);
        if (isClear(cells[cell])) continue;
        if (aside * run > rise * rank) waiting.push(rank + 1, rise, run, aside, rank);
        // The point's shadow reaches to a blocking neighbour beside it, or else to one before it.
        let endRise = aside;
        let endRun = rank;
        if (aside === maxAside || !isClear(cells[cell + asideStride])) endRise++;
        else if (aside > 0 && aside < rank && !isClear(cells[cell - aheadStride])) endRun--;
        if (endRise * run <= rise * endRun) continue;
        rise = endRise;
        run = endRun;
      }
      if (rise * highRun >= highRise * run) break;
      lowRise = rise;
      lowRun = run;
    }
  }
  return work;
}

/** By stride: how many cells in a row, from each cell on, a look need not examine. */
export type Skips = Map<number, Uint8Array>;

/** For one who has charted `known`: a room spot on their chart neither blocks sight nor is news. */
export function skipsOver(known: Grid): Skips {
  const { cells, cols } = known;
  const skips: Skips = new Map();
  for (const stride of [1, -1, cols, -cols]) {
    const runs = new Uint8Array(cells.length);
    for (let index = 0; index < cells.length; index++) {
      const cell = stride < 0 ? index : cells.length - 1 - index;
      if (cells[cell] !== ROOM) continue;
      runs[cell] = index < Math.abs(stride) ? 1 : Math.min(255, 1 + runs[cell + stride]);
    }
    skips.set(stride, runs);
  }
  return skips;
}
