export interface Point {
  x: number;
  y: number;
}

/** Each is a square, `x + 7·y`. */
export interface Jump {
  from: number;
  over: number;
  to: number;
}

export const WIDTH = 7;

export function squareAt({ x, y }: Point): number {
  return x + WIDTH * y;
}

export function pointOf(square: number): Point {
  return { x: square % WIDTH, y: Math.floor(square / WIDTH) };
}

export function isHole({ x, y }: Point): boolean {
  const [near, far] = [Math.abs(x - 3), Math.abs(y - 3)].sort((a, b) => a - b);
  return near <= 1 && far <= 3;
}

export const SQUARES = Array.from({ length: WIDTH * WIDTH }, (_, square) => square);

/** The 33 squares of the cross, row by row. */
export const HOLES = SQUARES.filter((square) => isHole(pointOf(square)));

export const CENTRE = squareAt({ x: 3, y: 3 });

/** Every jump that the board has room for. */
export const JUMPS: readonly Jump[] = HOLES.flatMap((from) =>
  HOLES.filter((to) => areTwoApart(pointOf(from), pointOf(to))).map((to) => ({
    from,
    over: (from + to) / 2,
    to,
  })),
);

/** Whether one square lies straight between the two. */
export function areTwoApart(a: Point, b: Point): boolean {
  return (a.x === b.x || a.y === b.y) && Math.abs(a.x - b.x + a.y - b.y) === 2;
}

export function legalJumps(pegs: readonly boolean[]): Jump[] {
  return JUMPS.filter(({ from, over, to }) => pegs[from] && pegs[over] && !pegs[to]);
}

export function countPegs(pegs: readonly boolean[]): number {
  return pegs.filter(Boolean).length;
}

export function moveOf({ from, to }: Jump): { from: Point; to: Point } {
  return { from: pointOf(from), to: pointOf(to) };
}
