// What a player remembers is a log that only grows, with one sighting for each move that showed
// new terrain. So a patch carries just the news, and nothing compares a whole map.

import type { Cell, Grid } from "./grid.ts";

/**
 * Runs of cells in reading order. Each is the count of cells skipped since the last run, then its
 * map characters: `"81+--+76|..|"`.
 */
export type Sighting = string;

/** `marks` has a 1 for each of its cells, and ends in a 0. */
export function sightingOf(terrain: string, marks: Uint8Array): Sighting {
  const runs: (string | number)[] = [];
  for (let end = 0, start; (start = marks.indexOf(1, end)) >= 0;) {
    runs.push(start - end, terrain.slice(start, (end = marks.indexOf(0, start))));
  }
  return runs.join("");
}

/** The terrain that one viewer knows, built from their log. */
export class Chart implements Grid {
  readonly rows: number;
  readonly cols: number;
  readonly cells: Uint8Array;
  #read = 0;

  constructor({ rows, cols }: { rows: number; cols: number }) {
    this.rows = rows;
    this.cols = cols;
    this.cells = new Uint8Array(rows * cols);
  }

  /**
   * Takes in what is new in the log, and calls `changed` for each cell that it alters. A shorter
   * log than the last is a replay that went back, and the chart goes back with it.
   */
  update(
    log: { readonly length: number; at(index: number): Sighting | undefined },
    changed?: (cell: Cell) => void,
  ): void {
    if (log.length < this.#read) {
      this.cells.forEach((code, cell) => {
        this.cells[cell] = 0;
        if (code) changed?.(cell);
      });
      this.#read = 0;
    }
    for (; this.#read < log.length; this.#read++) {
      let cell = 0;
      for (const [, skipped, run] of log.at(this.#read)!.matchAll(/(\d+)(\D+)/g)) {
        cell += Number(skipped);
        for (let index = 0; index < run.length; index++, cell++) {
          this.cells[cell] = run.charCodeAt(index);
          changed?.(cell);
        }
      }
    }
  }
}
