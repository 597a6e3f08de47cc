import { Refusal, z } from "roomwright";
import { playableMap } from "./arena.ts";
import { MAX_MAP_LENGTH } from "./map.ts";
import { MAX_ENEMIES } from "./tuning.ts";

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
  playableMap(mapText, named ? given.map : "map");
  return { ...given, map: named ? given.map : "custom", mapText };
}
