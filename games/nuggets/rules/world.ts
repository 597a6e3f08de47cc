import type { Seat } from "roomwright";
import { Chart, sightingOf, type Sighting } from "./chart.ts";
import { columnOf, NOWHERE, partsOf, ROOM, rowOf, UNKNOWN, type Cell } from "./grid.ts";
import { linesOf, MAX_AREA, readMap, type NuggetsMap } from "./map.ts";
import { look, sees, skipsOver, type Skips } from "./sight.ts";

export interface Player {
  /** `NOWHERE` once the player has left. */
  at: Cell;
  purse: number;
  seen: Sighting[];
}

export interface Pile {
  at: Cell;
  nuggets: number;
}

export interface World {
  rows: number;
  cols: number;
  /** Every row at full width, with nothing between rows. */
  terrain: string;
  piles: Pile[];
  /** By seat. */
  players: Player[];
}

/** What follows from a world's terrain. It is kept beside the world, which stays plain data. */
interface Ground extends NuggetsMap {
  /** A number for each spot of a bare rectangular room, all of which see the same; otherwise 0. */
  plainRooms: Uint16Array;
  /** On a large map, the lines of sight that were last traced: a move leaves most as they were. */
  lines?: Map<number, boolean>;
}

// Weak, so that each entry goes with its match.
const grounds = new WeakMap<World, Ground>();
const charts = new WeakMap<Sighting[], Chart>();

export function groundOf(world: World): Ground {
  let ground = grounds.get(world);
  if (ground?.terrain !== world.terrain) {
    const map = readMap(`${linesOf(world.terrain, world.cols).join("\n")}\n`);
    // The world's own string, so that the comparison above ends at its address.
    ground = { ...map, terrain: world.terrain, plainRooms: plainRoomsOf(map) };
    grounds.set(world, ground);
  }
  return ground;
}

function plainRoomsOf(map: NuggetsMap): Uint16Array {
  const numbers = new Uint16Array(map.cells.length);
  for (const [index, room] of partsOf(map, (cell) => map.cells[cell] === ROOM).entries()) {
    let [left, right, bottom] = [map.cols, 0, 0];
    for (let each = 0; each < room.length; each++) {
      const cell = room[each];
      left = Math.min(left, columnOf(map, cell));
      right = Math.max(right, columnOf(map, cell));
      bottom = Math.max(bottom, rowOf(map, cell));
    }
    if ((right - left + 1) * (bottom - rowOf(map, room[0]) + 1) !== room.length) continue;
    for (const cell of room) numbers[cell] = index + 1;
  }
  return numbers;
}

const LARGE_MAP = 8000;
const REMEMBERED_LINES = 8000;

export function inSight(ground: Ground, eye: Cell, cell: Cell): boolean {
  if (eye === NOWHERE || cell === NOWHERE) return false;
  const room = ground.plainRooms[eye];
  if (room !== 0 && room === ground.plainRooms[cell]) return true;
  if (ground.cells.length < LARGE_MAP) return sees(ground, eye, cell);
  const lines = (ground.lines ??= new Map<number, boolean>());
  const line = (eye << 16) | cell;
  let clear = lines.get(line);
  if (clear === undefined) {
    if (lines.size >= REMEMBERED_LINES) lines.clear();
    lines.set(line, (clear = sees(ground, eye, cell)));
  }
  return clear;
}

/** Bounds the time of one key. Only a huge room that is not a bare rectangle comes near it. */
const MAX_WORK_PER_KEY = 1 << 24;
/** Making skips costs about as much as this many looks over the whole map. */
const LOOKS_PER_SKIPS = 4;
/** They are made anew once this share of the map has been charted since. */
const STALE_SHARE = 1 / 32;
/** The cells that one call finds. A list of its own would be most of the cost of a first look. */
const news = new Uint16Array(MAX_AREA);

/**
 * Looks around from each spot of a path and logs what is new, given that the player has already
 * looked from `from`. Returns how many of the spots it had time for.
 */
export function lookAlong(world: World, player: Player, from: Cell, path: Cell[]): number {
  const ground = groundOf(world);
  let chart = charts.get(player.seen);
  if (!chart) charts.set(player.seen, (chart = new Chart(world)));
  chart.update(player.seen);
  const known = chart.cells;
  const { cells } = ground;
  let found = 0;
  function note(cell: Cell): void {
    if (known[cell] !== UNKNOWN) return;
    known[cell] = cells[cell];
    news[found++] = cell;
  }

  let steps = 0;
  let skips: Skips | undefined;
  let skippedNews = -Infinity;
  for (let work = 0; steps < path.length && work < MAX_WORK_PER_KEY; steps++) {
    const room = ground.plainRooms[path[steps]];
    const before = steps === 0 ? from : path[steps - 1];
    if (room !== 0 && room === ground.plainRooms[before]) continue;
    const isStale = found - skippedNews > STALE_SHARE * known.length;
    if (isStale && work > LOOKS_PER_SKIPS * known.length) {
      skips = skipsOver(chart);
      skippedNews = found;
    }
    work += look(ground, path[steps], note, skips);
  }
  if (found > 0) player.seen.push(sightingOf(world.terrain, news.subarray(0, found)));
  return steps;
}

/** Puts a player down with no memory of anywhere else. */
export function arrive(world: World, player: Player, at: Cell): void {
  player.at = at;
  player.seen = [];
  lookAlong(world, player, NOWHERE, [at]);
}

/** The places that hold neither gold nor a player. */
export function emptyPlaces(world: World): Cell[] {
  const taken = new Uint8Array(world.terrain.length);
  for (const { at } of [...world.piles, ...world.players]) taken[at] = 1;
  return groundOf(world).places.filter((cell) => taken[cell] === 0);
}

export function unclaimed({ piles }: World): number {
  return piles.reduce((sum, { nuggets }) => sum + nuggets, 0);
}

export function letterOf(seat: Seat): string {
  return String.fromCharCode("A".charCodeAt(0) + seat);
}
