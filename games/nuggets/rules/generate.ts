// The map is cut into sectors with a room in each. Passages join neighbours along a random
// spanning tree and a few loops, and bend in the gutters between sectors, so none cuts a room.

import type { Random } from "roomwright";

interface Box {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

interface Room extends Box {
  /** Its last row and column are the gutters. */
  sector: Box;
}

type Canvas = string[][];

const SECTOR_ROWS = 8;
const SECTOR_COLS = 16;

/**
 * A connected map of at most `rows` by `cols`, which must be at least 7 by 15. By default it fits
 * a terminal of 80 by 24, under the status line.
 */
export function generateMap(random: Random, rows = 23, cols = 79): string {
  const canvas: Canvas = Array.from({ length: rows }, () => new Array<string>(cols).fill(" "));
  const down = Math.floor((rows + 1) / SECTOR_ROWS);
  const across = Math.floor((cols + 1) / SECTOR_COLS);
  const rooms: Room[] = [];
  const links: [number, number][] = [];
  for (let index = 0; index < down * across; index++) {
    const top = Math.floor(index / across) * SECTOR_ROWS;
    const left = (index % across) * SECTOR_COLS;
    const sector = { top, left, bottom: top + SECTOR_ROWS - 1, right: left + SECTOR_COLS - 1 };
    rooms.push(digRoom(canvas, sector, random));
    if (left > 0) links.push([index - 1, index]);
    if (top > 0) links.push([index - across, index]);
  }

  let groups = [...rooms.keys()];
  for (const [a, b] of random.shuffle(links)) {
    const [kept, merged] = [groups[a], groups[b]];
    if (kept === merged && random.int(3) > 0) continue;
    groups = groups.map((group) => (group === merged ? kept : group));
    digPassage(canvas, rooms[a], rooms[b], random);
  }
  return canvas.map((row) => `${row.join("").trimEnd()}\n`).join("");
}

function between(random: Random, least: number, most: number): number {
  return least + random.int(most - least + 1);
}

function fill(canvas: Canvas, { top, left, bottom, right }: Box, character: string): void {
  for (let row = Math.min(top, bottom); row <= Math.max(top, bottom); row++) {
    canvas[row].fill(character, Math.min(left, right), Math.max(left, right) + 1);
  }
}

function digRoom(canvas: Canvas, sector: Box, random: Random): Room {
  const height = between(random, 4, SECTOR_ROWS - 1);
  const width = between(random, 7, SECTOR_COLS - 1);
  const top = between(random, sector.top, sector.bottom - height);
  const left = between(random, sector.left, sector.right - width);
  const room = { top, left, bottom: top + height - 1, right: left + width - 1, sector };
  const { bottom, right } = room;
  fill(canvas, room, "+");
  fill(canvas, { ...room, left: left + 1, right: right - 1 }, "-");
  fill(canvas, { ...room, top: top + 1, bottom: bottom - 1 }, "|");
  fill(canvas, { top: top + 1, left: left + 1, bottom: bottom - 1, right: right - 1 }, ".");

  // Something to hide gold behind. It keeps clear of the walls, so it never closes a door.
  if (height >= 5 && width >= 10) {
    const row = between(random, top + 2, bottom - 2);
    const screen = { top: row, left: left + 3, bottom: row, right: right - 3 };
    const furniture = random.pick(["none", "pillars", "screen"]);
    if (furniture === "screen") fill(canvas, screen, "-");
    if (furniture !== "none") canvas[row][screen.left] = canvas[row][screen.right] = "+";
  }
  return room;
}

/** `b` is to the right of `a`, or below it. */
function digPassage(canvas: Canvas, a: Room, b: Room, random: Random): void {
  const doorRow = (room: Room): number => between(random, room.top + 1, room.bottom - 1);
  const doorColumn = (room: Room): number => between(random, room.left + 1, room.right - 1);
  let corners: [row: number, column: number][];
  if (a.sector.top === b.sector.top) {
    const [from, to, gutter] = [doorRow(a), doorRow(b), a.sector.right];
    corners = [
      [from, a.right],
      [from, gutter],
      [to, gutter],
      [to, b.left],
    ];
  } else {
    const [from, to, gutter] = [doorColumn(a), doorColumn(b), a.sector.bottom];
    corners = [
      [a.bottom, from],
      [gutter, from],
      [gutter, to],
      [b.top, to],
    ];
  }
  for (let leg = 1; leg < corners.length; leg++) {
    const [[top, left], [bottom, right]] = [corners[leg - 1], corners[leg]];
    fill(canvas, { top, left, bottom, right }, "#");
  }
}
