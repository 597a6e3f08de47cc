// Nineteen hexes, with their corners and edges. Points are whole numbers: x counts half widths of a
// hex, and y quarters of its height.
export type Point = { x: number; y: number };

const AROUND = [
  [0, -2],
  [1, -1],
  [1, 1],
  [0, 2],
  [-1, 1],
  [-1, -1],
];
const STEPS = [-2, -1, 0, 1, 2];

function lay() {
  const corners: (Point & { hexes: number[]; edges: number[] })[] = [];
  const edges: number[][] = [];
  function cornerAt(x: number, y: number) {
    const known = corners.findIndex((corner) => corner.x === x && corner.y === y);
    return known >= 0 ? known : corners.push({ x, y, hexes: [], edges: [] }) - 1;
  }
  const middles = STEPS.flatMap((row) =>
    STEPS.filter((q) => Math.abs(q + row) <= 2).map((q) => ({ x: 2 * q + row, y: 3 * row })),
  );
  const hexes = middles.map(({ x, y }, hex) => {
    const around = AROUND.map(([dx, dy]) => cornerAt(x + dx, y + dy));
    for (const [index, corner] of around.entries()) {
      const ends = [corner, around[(index + 1) % 6]];
      corners[corner].hexes.push(hex);
      if (corners[corner].edges.some((edge) => edges[edge].includes(ends[1]))) continue;
      for (const end of ends) corners[end].edges.push(edges.length);
      edges.push(ends);
    }
    return { x, y, corners: around };
  });
  return { hexes, corners, edges };
}

export const { hexes: HEXES, corners: CORNERS, edges: EDGES } = lay();

/** The other end of an edge. */
export const across = (edge: number, corner: number) => EDGES[edge][0] + EDGES[edge][1] - corner;
