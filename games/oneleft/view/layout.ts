import { isHole, pointOf, squareAt } from "../rules/board.ts";

/** A place on the board, in its own units, with the centre hole at 0, 0. */
export interface Spot {
  x: number;
  y: number;
}

const HOLE_SPACING = 100;
export const PEG_RADIUS = 37;
export const BOARD_RADIUS = 452;
/** The side of the square that holds the board and its shadow. */
export const EXTENT = 950;
/** Jumped pegs collect in a groove around the rim, drawn smaller. */
export const GROOVE_RADIUS = 404;
export const GROOVE_WIDTH = 52;
export const GROOVE_SCALE = 0.6;

export function spotOf(square: number): Spot {
  const { x, y } = pointOf(square);
  return { x: (x - 3) * HOLE_SPACING, y: (y - 3) * HOLE_SPACING };
}

export function holeNear(spot: Spot): number | undefined {
  const [x, y] = [spot.x, spot.y].map((at) => Math.round(at / HOLE_SPACING) + 3);
  return isHole({ x, y }) ? squareAt({ x, y }) : undefined;
}

/** Where the nth jumped peg rests. They gather at the bottom, to left and right in turn. */
export function grooveSpot(nth: number): Spot {
  const places = nth % 2 === 0 ? nth / 2 : -(nth + 1) / 2;
  const angle = (places * (2 * PEG_RADIUS * GROOVE_SCALE + 2)) / GROOVE_RADIUS;
  return { x: GROOVE_RADIUS * Math.sin(angle), y: GROOVE_RADIUS * Math.cos(angle) };
}

/** Columns are a to g from the left, and rows 1 to 7 from the top, as is usual in peg solitaire. */
export function nameOf(square: number): string {
  const { x, y } = pointOf(square);
  return `${"abcdefg"[x]}${y + 1}`;
}
