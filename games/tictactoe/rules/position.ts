import { seededRandom, type Seat } from "roomwright";
import { cubeOf, type Cube } from "./cube.ts";

const MAX_SEATS = 8;
const MAX_CELLS = 512;

let zobrist: Int32Array | undefined;

/** Two words for each mark in each cell. */
function zobristKeys(): Int32Array {
  if (zobrist) return zobrist;
  const random = seededRandom("tictactoe keys");
  return (zobrist = new Int32Array(2 * MAX_SEATS * MAX_CELLS).map(() => random.int(0x1_0000_0000)));
}

/** A cube for a search to mark and unmark, which keeps count of the marks on each line. */
export class Position {
  readonly size: number;
  readonly lines: Cube["lines"];
  readonly through: Cube["through"];
  /** 0, or the seat plus 1. */
  readonly cells: Uint8Array;
  /** For each line, the marks of all seats. */
  readonly filled: Uint8Array;
  /** For each seat and line, the seat's marks. */
  readonly counts: Uint8Array[];
  /** The halves of a 64-bit hash of `cells`. */
  hashLow = 0;
  hashHigh = 0;

  readonly #keys = zobristKeys();

  constructor(size: number, cells: readonly number[]) {
    this.size = size;
    ({ lines: this.lines, through: this.through } = cubeOf(size));
    this.cells = new Uint8Array(cells.length);
    this.filled = new Uint8Array(this.lines.length);
    this.counts = Array.from({ length: MAX_SEATS }, () => new Uint8Array(this.lines.length));
    cells.forEach((mark, cell) => mark > 0 && this.mark(cell, mark - 1));
  }

  mark(cell: number, seat: Seat): void {
    this.cells[cell] = seat + 1;
    this.#count(cell, seat, 1);
  }

  unmark(cell: number): void {
    this.#count(cell, this.cells[cell] - 1, -1);
    this.cells[cell] = 0;
  }

  emptyCells(): number[] {
    return [...this.cells.keys()].filter((cell) => this.cells[cell] === 0);
  }

  /** Whether the line holds this seat's marks alone, and lacks `missing` of them. */
  lacks(line: number, seat: Seat, missing: number): boolean {
    const marks = this.size - missing;
    return this.counts[seat][line] === marks && this.filled[line] === marks;
  }

  /** The first empty cell of a line that is not `except`. */
  gap(line: number, except = -1): number {
    for (const cell of this.lines[line]) if (this.cells[cell] === 0 && cell !== except) return cell;
    return -1;
  }

  /** The cells in which the seat would complete a line. */
  wins(seat: Seat): number[] {
    const cells = new Set<number>();
    for (let line = 0; line < this.lines.length; line++) {
      if (this.lacks(line, seat, 1)) cells.add(this.gap(line));
    }
    return [...cells];
  }

  #count(cell: number, seat: Seat, change: number): void {
    const counts = this.counts[seat];
    for (const line of this.through[cell]) {
      counts[line] += change;
      this.filled[line] += change;
    }
    const key = 2 * (seat * MAX_CELLS + cell);
    this.hashLow ^= this.#keys[key];
    this.hashHigh ^= this.#keys[key + 1];
  }
}
