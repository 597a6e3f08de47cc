/** The rule of sight as the rule book words it: slow, and sharing nothing with the game's code. */
function plainlySees(lines: string[], from: number[], to: number[]): boolean {
  for (const axis of [0, 1]) {
    const other = 1 - axis;
    const isRoom = (rank, place) => (axis === 0 ? lines[rank][place] : lines[place][rank]) === ".";
    const [low, high] = [from[axis], to[axis]].sort((a, b) => a - b);
    for (let rank = low + 1; rank < high; rank++) {
      // A quotient of small whole numbers is whole in floating point exactly when it should be.
      const aside = ((rank - from[axis]) * (to[other] - from[other])) / (to[axis] - from[axis]);
      const place = from[other] + aside;
      if (!isRoom(rank, Math.floor(place)) && !isRoom(rank, Math.ceil(place))) return false;
    }
  }
  return true;
}

/** Every cell in sight of `from`, in reading order. */
export function plainSight({ terrain, cols }: { terrain: string; cols: number }, from: number) {
  const lines = terrain.match(new RegExp(`.{${cols}}`, "g"))!;
  const point = (cell) => [Math.floor(cell / cols), cell % cols];
  return [...Array(terrain.length).keys()].filter((to) =>
    plainlySees(lines, point(from), point(to)),
  );
}
