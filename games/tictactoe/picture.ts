const STEPS = [0, 1, 2, 3];

/** Where a point of a layer's floor is drawn: `x` runs to the right, and `y` into the picture. */
function at(x: number, y: number, layer: number): [number, number] {
  return [70 + 33 * x + 13 * y, 180 - 7.5 * y - 43 * layer];
}

function floor(layer: number): string {
  const wire = (...ends: number[][]): string =>
    `M${ends.map(([x, y]) => at(x, y, layer).join(" ")).join("L")}`;
  const wires = [1, 2, 3].map((i) => wire([i, 0], [i, 4]) + wire([0, i], [4, i])).join("");
  const rim = wire([0, 0], [4, 0], [4, 4], [0, 4]);
  return `<path d="${rim}Z" fill="#8fa3d6" fill-opacity=".1" stroke="#8fa3d6" stroke-opacity=".8"/><path d="${wires}" stroke="#8fa3d6" stroke-opacity=".35"/>`;
}

function centre([x, y, layer]: number[]): [number, number] {
  const [left, top] = at(x + 0.5, y + 0.5, layer);
  return [left, top - 7];
}

function ball(paint: string, cell: number[]): string {
  const [x, y] = centre(cell);
  return `<circle cx="${x}" cy="${y}" r="10" fill="url(#${paint})"/>`;
}

function paint(id: string, [light, color, dark]: string[]): string {
  return `<radialGradient id="${id}" cx=".35" cy=".3" r=".8"><stop stop-color="${light}"/><stop offset=".45" stop-color="${color}"/><stop offset="1" stop-color="${dark}"/></radialGradient>`;
}

const LINE = STEPS.map((i) => [i, i, i]);
const BLOCKS = [
  [3, 1, 0],
  [0, 2, 2],
  [3, 0, 1],
  [1, 1, 3],
];

export const picture = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 200">`,
  `<radialGradient id="sky" r=".7"><stop stop-color="#26304d"/><stop offset="1" stop-color="#10141f"/></radialGradient>`,
  paint("gold", ["#ffe9b0", "#e69f00", "#7a4c00"]),
  paint("blue", ["#d8f1ff", "#56b4e9", "#1c5278"]),
  `<rect width="320" height="200" fill="url(#sky)"/>`,
  ...STEPS.map(floor),
  ...BLOCKS.map((cell) => ball("blue", cell)),
  ...[`stroke-width="11" opacity=".18"`, `stroke-width="3"`].map(
    (style) =>
      `<path d="M${centre(LINE[0]).join(" ")}L${centre(LINE[3]).join(" ")}" stroke="#ffd166" stroke-linecap="round" ${style}/>`,
  ),
  ...LINE.map((cell) => ball("gold", cell)),
  `</svg>`,
].join("");
