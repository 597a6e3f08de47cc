import { Refusal } from "roomwright";
import { columnOf, gridOf, ROOM, rowOf, type Cell, type Grid } from "./grid.ts";
import { partsOf, type Stretch } from "./parts.ts";

/** The most that rows × (columns + 1) may be, so that a `DISPLAY` message fits one datagram. */
export const MAX_AREA = 65_499;
/** Leaves room for CRLF and trailing spaces. A longer text is refused unread. */
export const MAX_TEXT_LENGTH = 262_144;
export const MAX_PLAYERS = 26;
export const MIN_PILES = 10;

export interface NuggetsMap extends Grid {
  /** Every row at full width, with nothing between rows. */
  terrain: string;
  /** Where gold and players may be put: the room spots of the largest connected part. */
  places: Cell[];
  /** How many can play at once. The other places are for gold. */
  seats: number;
  warnings: string[];
}

const FOREIGN = /[^ .#|+-]/u;
const NAMES: Record<string, string> = {
  "\t": "a tab",
  "\u00a0": "a no-break space",
  "\ufeff": "a byte-order mark",
  "\ufffd": "a byte that is not UTF-8",
};

interface Survey {
  terrain: string;
  grid: Grid;
  /** None if no part has two room spots. */
  places: Cell[];
  /** The first cell of each other part, the largest first. */
  others: Cell[];
}

/** The last one, since a match reads its map several times on its way to the start. */
let surveyed: Survey | undefined;

function survey(rows: number, cols: number, terrain: string): Survey {
  const grid = gridOf(rows, cols, terrain);
  const parts = partsOf(terrain, cols, /[.#]+/g)
    .map((runs) => ({ runs, size: runs.reduce((sum, { start, end }) => sum + end - start, 0) }))
    .sort((a, b) => b.size - a.size);
  let places: Cell[] = [];
  const others: Cell[] = [];
  for (const { runs } of parts) {
    const spots = places.length === 0 ? roomSpotsIn(grid, runs) : [];
    if (spots.length >= 2) places = spots;
    else others.push(runs[0].start);
  }
  return { terrain, grid, places, others };
}

function roomSpotsIn({ cells }: Grid, runs: Stretch[]): Cell[] {
  const spots: Cell[] = [];
  for (const { start, end } of runs) {
    for (let cell = start; cell < end; cell++) if (cells[cell] === ROOM) spots.push(cell);
  }
  return spots;
}

/** Throws a `Refusal` that begins `source:line:column:`. */
export function readMap(text: string, source = "map"): NuggetsMap {
  function at(row: number, column: number, remark: string): string {
    return `${source}:${row + 1}:${column + 1}: ${remark}`;
  }

  const limit = `rows × (columns + 1) may be at most ${MAX_AREA}`;
  if (text.length > MAX_TEXT_LENGTH) throw new Refusal(at(0, 0, `the map is too large: ${limit}`));
  const lines = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  if (lines.at(-1) === "") lines.pop();
  let cols = 0;
  for (const [row, line] of lines.entries()) {
    const foreign = FOREIGN.exec(line);
    if (foreign) {
      const remark = `${nameOf(foreign[0])} is not a map character (use space . # - | +)`;
      throw new Refusal(at(row, foreign.index, remark));
    }
    lines[row] = line.trimEnd();
    cols = Math.max(cols, lines[row].length);
    if ((row + 1) * (cols + 1) > MAX_AREA) {
      const remark = `the map is too large, with ${lines.length} rows of ${cols} columns: ${limit}`;
      throw new Refusal(at(row, 0, remark));
    }
  }

  const terrain = lines.map((line) => line.padEnd(cols)).join("");
  if (surveyed?.terrain !== terrain || surveyed.grid.rows !== lines.length) {
    surveyed = survey(lines.length, cols, terrain);
  }
  const { grid, places, others } = surveyed;
  const atCell = (cell: Cell, remark: string): string =>
    at(rowOf(grid, cell), columnOf(grid, cell), remark);
  if (places.length === 0) {
    const lone = terrain.indexOf(".");
    throw new Refusal(
      lone < 0
        ? at(0, 0, 'the map has no room (draw its spots with ".")')
        : atCell(lone, "the map needs two connected room spots, one for gold and one for a player"),
    );
  }

  const warnings: string[] = [];
  if (others.length > 0) {
    const these =
      others.length === 1 ? "this part is" : `this part and ${others.length - 1} more are`;
    warnings.push(atCell(others[0], `${these} cut off, so no gold or player goes there`));
  }
  const seats = Math.max(places.length - MIN_PILES, Math.floor(places.length / 2));
  return { ...grid, terrain, places, seats: Math.min(MAX_PLAYERS, seats), warnings };
}

/**
 * A map as someone typed or saved it: blank lines after it are no part of it. Stored matches are
 * read by `readMap`, since theirs may end in blank rows.
 */
export function readTypedMap(text: string, source?: string): NuggetsMap {
  return readMap(text.length > MAX_TEXT_LENGTH ? text : text.trimEnd(), source);
}

function nameOf(character: string): string {
  if (character > " " && character <= "~") return `"${character}"`;
  const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  return NAMES[character] ?? `U+${code}`;
}

/** The rows of a terrain, each at full width. */
export function linesOf(terrain: string, cols: number): string[] {
  return Array.from({ length: terrain.length / cols }, (_, row) =>
    terrain.slice(row * cols, (row + 1) * cols),
  );
}

/** The shortest text that reads as the same map. */
export function writeMap({ terrain, cols }: NuggetsMap): string {
  return linesOf(terrain, cols)
    .map((line) => `${line.trimEnd()}\n`)
    .join("");
}

/** A map's text less the blanks that nobody could see: its margins, and all but one of a run of rows. */
export function withoutPadding(text: string): string {
  const rows = text
    .replace(/^\n+/, "")
    .replace(/\n{3,}/g, "\n\n")
    .split("\n");
  const margin = Math.min(...rows.filter(Boolean).map((row) => row.search(/\S/)));
  return rows.map((row) => row.slice(margin)).join("\n");
}
