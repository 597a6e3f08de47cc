import type { Seat } from "roomwright";
import { Chart, sightingOf, type Sighting } from "./chart.ts";
import { NOWHERE, type Cell } from "./grid.ts";
import { linesOf, MAX_AREA, readMap, type NuggetsMap } from "./map.ts";
import { partsOf } from "./parts.ts";
import { look, sees, skipsOver, type Finds, type Skips } from "./sight.ts";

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
  /** By seat, the lines of sight of its last view, negative if blocked: a move leaves most as they were. */
  lines: number[][];
}

// Weak, so that each entry goes with its match.
const grounds = new WeakMap<World, Ground>();
const charts = new WeakMap<Sighting[], Chart>();

export function groundOf(world: World): Ground {
  let ground = grounds.get(world);
  if (ground?.terrain !== world.terrain) {
    const map = readMap(`${linesOf(world.terrain, world.cols).join("\n")}\n`);
    // The world's own string, so that the comparison above ends at its address.
    ground = { ...map, terrain: world.terrain, plainRooms: plainRoomsOf(map), lines: [] };
    grounds.set(world, ground);
  }
  return ground;
}

function plainRoomsOf({ terrain, cols }: NuggetsMap): Uint16Array {
  const numbers = new Uint16Array(terrain.length);
  partsOf(terrain, cols, /\.+/g).forEach((runs, index) => {
    const { start, end } = runs[0];
    if (runs.some((run, row) => run.start !== start + row * cols || run.end !== end + row * cols)) {
      return;
    }
    for (const run of runs) numbers.fill(index + 1, run.start, run.end);
  });
  return numbers;
}

/** Tells whether cells are in sight. It is quickest if a seat asks in the same order each time. */
export function sightFrom(ground: Ground, seat: Seat, eye: Cell): (cell: Cell) => boolean {
  const lines = (ground.lines[seat] ??= []);
  let asked = 0;
  return (cell) => {
    const slot = asked++;
    const line = 1 + eye * 0x1_0000 + cell;
    if (Math.abs(lines[slot]) !== line) lines[slot] = inSight(ground, eye, cell) ? line : -line;
    return lines[slot] > 0;
  };
}

function inSight(ground: Ground, eye: Cell, cell: Cell): boolean {
  if (eye === NOWHERE || cell === NOWHERE) return false;
  const room = ground.plainRooms[eye];
  return (room !== 0 && room === ground.plainRooms[cell]) || sees(ground, eye, cell);
}

/** Bounds the time of one key. Only a huge room that is not a bare rectangle comes near it. */
const MAX_WORK_PER_KEY = 1 << 24;
/** Making skips costs about as much as this many looks over the whole map. */
const LOOKS_PER_SKIPS = 4;
/** They are made anew once this share of the map has been charted since. */
const STALE_SHARE = 1 / 32;
/**
 * Scratch space that is all 0, so that a key that shows nothing new costs nothing for it. A call takes
 * it and gives it back, so one that is cut off leaves no marks for another match.
 */
let blank: Uint8Array | undefined;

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
  const news = blank ?? new Uint8Array(MAX_AREA);
  blank = undefined;
  const finds: Finds = { known, news, count: 0 };

  let steps = 0;
  let skips: Skips | undefined;
  let skippedNews = -Infinity;
  for (let work = 0; steps < path.length && work < MAX_WORK_PER_KEY; steps++) {
    const room = ground.plainRooms[path[steps]];
    const before = steps === 0 ? from : path[steps - 1];
    if (room !== 0 && room === ground.plainRooms[before]) continue;
    const isStale = finds.count - skippedNews > STALE_SHARE * known.length;
    if (isStale && work > LOOKS_PER_SKIPS * known.length) {
      skips = skipsOver(chart);
      skippedNews = finds.count;
    }
    work += look(ground, path[steps], finds, skips);
  }
  if (finds.count > 0) {
    const marks = news.subarray(0, known.length + 1);
    player.seen.push(sightingOf(world.terrain, marks));
    marks.fill(0);
  }
  blank = news;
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
