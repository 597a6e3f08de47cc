import { Refusal } from "roomwright";

export const MAX_WALLS = 2000;
/** The most units from side to side, and from top to bottom. */
const MAX_EXTENT = 5000;
export const MAX_MAP_LENGTH = 100_000;

export type Wall = [x1: number, y1: number, x2: number, y2: number];

export interface WolfMap {
  width: number;
  height: number;
  /** Without repeats, and all within the map. The map's edge is not among them. */
  walls: Wall[];
  /** What was odd about the file, in sentences. */
  warnings: string[];
}

interface Row {
  line: number;
  numbers: number[];
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads `count width height`, then `x1 y1 x2 y2` for each wall. Throws a `Refusal` with the line. */
export function parseMap(text: string, name = "map"): WolfMap {
  if (text.length > MAX_MAP_LENGTH) {
    throw new Refusal(`${name}: a map may have ${MAX_MAP_LENGTH} characters, not ${text.length}`);
  }
  if (text.includes("\0")) throw new Refusal(`${name}: this is not UTF-8 text; save it as UTF-8`);
  const [head, ...rows] = rowsOf(text, name);
  if (!head) throw new Refusal(`${name}:1: the map is empty; begin with "count width height"`);
  const [count, width, height] = expect(head, "count width height", name);
  if (!(width > 0 && height > 0 && width <= MAX_EXTENT && height <= MAX_EXTENT)) {
    throw new Refusal(
      `${name}:${head.line}: the width and the height must be above 0 and at most ${MAX_EXTENT}, not ${width} and ${height}`,
    );
  }

  const walls = new Map<string, Wall>();
  let [left, top, right, bottom] = [0, 0, width, height];
  for (const row of rows) {
    const [x1, y1, x2, y2] = expect(row, "x1 y1 x2 y2", name);
    left = Math.floor(Math.min(left, x1, x2));
    top = Math.floor(Math.min(top, y1, y2));
    right = Math.max(right, x1, x2);
    bottom = Math.max(bottom, y1, y2);
    if (Math.max(right - left, bottom - top) > MAX_EXTENT) {
      throw new Refusal(
        `${name}:${row.line}: this wall makes the map more than ${MAX_EXTENT} units across`,
      );
    }
    if (!walls.has(`${x2} ${y2} ${x1} ${y1}`)) {
      walls.set(`${x1} ${y1} ${x2} ${y2}`, [x1, y1, x2, y2]);
    }
    if (walls.size > MAX_WALLS) {
      throw new Refusal(`${name}:${row.line}: a map may have at most ${MAX_WALLS} walls`);
    }
  }

  const warnings: string[] = [];
  if (count !== rows.length) {
    warnings.push(
      `${name}:${head.line}: the count is ${count}, but the walls number ${rows.length}`,
    );
  }
  if (left < 0 || top < 0) {
    warnings.push(`${name}: some walls lie below 0, so all were moved by ${0 - left}, ${0 - top}`);
  }
  return {
    width: Math.ceil(right - left),
    height: Math.ceil(bottom - top),
    walls: [...walls.values()].map(
      (wall) => wall.map((value, i) => value - (i % 2 === 0 ? left : top) + 0) as Wall,
    ),
    warnings,
  };
}

/** The file of a map, with no padding and no wall twice. */
export function writeMap({ width, height, walls }: WolfMap): string {
  return [[walls.length, width, height], ...walls].map((row) => `${row.join(" ")}\n`).join("");
}

function rowsOf(text: string, name: string): Row[] {
  const rows: Row[] = [];
  for (const [index, content] of text.split(/\r\n|\r|\n/).entries()) {
    // `\s` takes in a byte-order mark and no-break spaces; old editors end a file with Ctrl-Z.
    const words = content.replaceAll("\x1a", "").match(/\S+/g);
    if (!words) continue;
    const line = index + 1;
    const numbers = words.map((word) => {
      const plain = word.replace("\u2212", "-");
      if (NUMBER.test(plain)) return Number(plain);
      const shown = word.slice(0, 20).replace(/\p{C}/gu, "?");
      const hint = /[,;]/.test(word)
        ? " (put spaces between numbers, and a point in decimals)"
        : "";
      throw new Refusal(`${name}:${line}: "${shown}" is not a number${hint}`);
    });
    rows.push({ line, numbers });
  }
  return rows;
}

function expect({ line, numbers }: Row, shape: string, name: string): number[] {
  const wanted = shape.split(" ").length;
  if (numbers.length === wanted) return numbers;
  throw new Refusal(
    `${name}:${line}: expected ${wanted} numbers, "${shape}", but found ${numbers.length}`,
  );
}
