// The meadow in SVG. What can be chosen on it is a piece.
import { piece, seatColor, seatSymbol } from "roomwright/client";
import { CORNERS, EDGES, HEXES, type Point } from "./board.ts";
import { FLOWERS, NOBODY, oddsOf, sum, type Meadow } from "./meadow.ts";

/** The last sign keeps a phone from drawing the first as an emoji. */
export const SIGNS = ["♣\uFE0E", "✿", "❦", "✺"];

const SKEP = "M-11 9V2C-11-6-6-11 0-11S11-6 11 2V9Z";
const PALACE = "M-14 11V-12L-7-5L0-16L7-5L14-12V11Z";

/** What is being placed, and where it may go. */
export interface Placing {
  name: string;
  choices: readonly number[];
}

function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

const pixels = ({ x, y }: Point) => `${x * 35},${y * 20}`;
const at = (point: Point, ...children: Node[]) =>
  svg("g", { transform: `translate(${pixels(point)})` }, ...children);

function middleOf(edge: number): Point {
  const [a, b] = EDGES[edge].map((corner) => CORNERS[corner]);
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

function field({ fields, dice, wasp }: Meadow, hex: number) {
  const { flower, roll } = fields[hex];
  const points = HEXES[hex].corners.map((corner) => pixels(CORNERS[corner])).join(" ");
  const blooms = roll === sum(dice) && hex !== wasp && flower !== NOBODY;
  const token = at(
    HEXES[hex],
    svg("text", { class: "sign", y: -17 }, SIGNS[flower] ?? ""),
    svg("circle", { r: 14, cy: 6 }),
    svg("text", { class: "roll", y: 8 }, `${roll}`),
    svg("text", { class: "odds", y: 16 }, "•".repeat(oddsOf(roll))),
  );
  const className = `field ${FLOWERS[flower] ?? "pond"} ${blooms ? "blooms" : ""}`;
  const drawn = svg(
    "g",
    { class: className },
    svg("polygon", { points }),
    flower === NOBODY ? "" : token,
  );
  return piece(drawn, { id: `field ${hex}` });
}

function spot({ fields }: Meadow, action: string, answer: number) {
  const corners = action === "path" ? EDGES[answer] : [answer];
  const hexes =
    action === "wasp" ? [answer] : [...new Set(corners.flatMap((corner) => CORNERS[corner].hexes))];
  const words = hexes.map((hex) => `${FLOWERS[fields[hex].flower] ?? "pond"} ${fields[hex].roll}`);
  const point =
    action === "wasp" ? HEXES[answer] : action === "path" ? middleOf(answer) : CORNERS[answer];
  const marks = [
    svg("circle", { class: "reach", r: action === "wasp" ? 32 : 19 }),
    svg("circle", { r: action === "wasp" ? 24 : action === "palace" ? 17 : 7 }),
  ];
  const drawn = svg(
    "g",
    { class: `spot ${action}`, "aria-label": `${action} at ${words.join(", ")}` },
    ...marks,
  );
  return at(point, piece(drawn, { choice: { action, answer } }));
}

export function pictureOf(meadow: Meadow, placing?: Placing) {
  const { paths, owners, sizes, wasp } = meadow;
  const laid = paths.flatMap((seat, edge) => {
    if (seat === NOBODY) return [];
    const d = `M${EDGES[edge].map((corner) => pixels(CORNERS[corner])).join("L")}`;
    const line = svg(
      "g",
      { class: "way", color: seatColor(seat) },
      svg("path", { d }),
      svg("path", { d }),
    );
    return piece(line, { id: `path ${edge}`, from: `seat ${seat}` });
  });
  const built = owners.flatMap((seat, corner) => {
    if (seat === NOBODY) return [];
    const shape = svg("path", { d: sizes[corner] > 1 ? PALACE : SKEP, fill: seatColor(seat) });
    const home = svg("g", { class: "home" }, shape, svg("text", { y: 5 }, seatSymbol(seat)));
    return at(
      CORNERS[corner],
      piece(home, { id: `home ${corner} ${sizes[corner]}`, from: `seat ${seat}` }),
    );
  });
  const insect = svg(
    "g",
    { class: "insect", role: "img", "aria-label": "The wasp" },
    svg("path", { class: "wings", d: "M0-14C-20-36-2-38 0-14C2-38 20-36 0-14" }),
    svg("path", { class: "body", d: "M-17-12C-8-24 14-22 14-12S-8 0-17-12Z" }),
    svg("path", { class: "stripes", d: "M-7-18V-6M1-20V-4M9-18V-6" }),
  );
  return svg(
    "svg",
    { viewBox: "-192 -178 384 356", role: "group", "aria-label": "The meadow" },
    ...HEXES.map((_, hex) => field(meadow, hex)),
    ...laid,
    ...built,
    at(HEXES[wasp], piece(insect, { id: "wasp" })),
    ...(placing?.choices.map((choice) => spot(meadow, placing.name, choice)) ?? []),
  );
}
