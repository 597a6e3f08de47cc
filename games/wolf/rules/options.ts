import { Refusal, z } from "roomwright";
import { buildFloor, builtFloor, playableMap } from "./arena.ts";
import type { Floor } from "./floor.ts";
import { lengthOf } from "./geometry.ts";
import { MAX_MAP_LENGTH, parseMap, writeMap, type WolfMap } from "./map.ts";
import { MAX_ENEMIES } from "./tuning.ts";
import { wallsOf } from "./walls.ts";

/** A maze of 100-unit corridors over the whole of the largest map has this much wall. */
const MAX_TOTAL_LENGTH = 250_000;
const MAX_CROWDED_WALLS = 100;

export const options = z.object({
  map: z.string().max(100).default("courtyard").meta({ title: "Map" }),
  mapText: z.string().max(MAX_MAP_LENGTH).default("").meta({
    title: "Your own map",
    description: 'A line "count width height", then "x1 y1 x2 y2" for each wall.',
    format: "textarea",
  }),
  enemies: z.int().min(1).max(MAX_ENEMIES).default(1).meta({ title: "Enemies at the start" }),
  practice: z.boolean().default(false).meta({
    title: "Practice",
    description: "Nobody is hurt, and the match is not rated.",
  }),
});

export type Options = z.infer<typeof options>;

/** The text of the map that the options give or name. */
export function mapTextOf(given: Options, maps: Record<string, string>): string {
  if (given.mapText.trim() !== "") return given.mapText;
  if (Object.hasOwn(maps, given.map)) return maps[given.map];
  const name = given.map.replace(/\p{C}/gu, "?");
  throw new Refusal(`There is no map "${name}". Choose from: ${Object.keys(maps).join(", ")}.`);
}

/** Puts the map's text into the options, so that a match outlives its map's file. */
export function prepareOptions(given: Options, maps: Record<string, string>): Options {
  const mapText = mapTextOf(given, maps);
  const named = mapText === maps[given.map];
  if (!named) expectAffordable(parseMap(mapText));
  const map = playableMap(mapText, named ? given.map : "map");
  if (named) return { ...given, mapText };
  const written = writeMap(map);
  // Walls that had to be moved may take more digits than they were given with.
  return { ...given, map: "custom", mapText: written.length < mapText.length ? written : mapText };
}

/** Builds the floor of a pasted map, which is most of the cost of creating and starting a match. */
export function* warmUp({ mapText }: Options): Generator<void, Floor | undefined> {
  if (mapText.trim() === "") return undefined;
  const map = parseMap(mapText);
  yield;
  expectAffordable(map);
  yield;
  return yield* buildFloor(map);
}

/**
 * Bounds what a pasted map costs to build and to play on. The rules themselves take any map, so
 * stored matches and the operator's own files are not held to this.
 */
function expectAffordable(map: WolfMap): void {
  const length = map.walls.reduce((sum, [x1, y1, x2, y2]) => sum + lengthOf(x2 - x1, y2 - y1), 0);
  if (length > MAX_TOTAL_LENGTH) {
    throw new Refusal(
      `map: the walls are ${Math.ceil(length)} units long in all, and a pasted map may have ${MAX_TOTAL_LENGTH}`,
    );
  }
  const { x, y, count } = (builtFloor(map)?.walls ?? wallsOf(map)).mostCrowded();
  if (count > MAX_CROWDED_WALLS) {
    throw new Refusal(
      `map: ${count} walls pass within 43 units of ${x}, ${y}, and a pasted map may have ${MAX_CROWDED_WALLS} in one place`,
    );
  }
}
