import { Refusal } from "roomwright";
import { readTypedMap, writeMap } from "./map.ts";
import { DRAWN_MAPS } from "./maps.ts";
import { GENERATED, type Options } from "./rules.ts";

/** The generated map has no text until its match starts. */
export const SHIPPED_MAPS: Record<string, string> = { [GENERATED]: "", ...DRAWN_MAPS };

/** Puts the map's text in the options, so that a match outlives the file. Refuses a bad map. */
export function prepare({ map, mapText }: Options, maps: Record<string, string>): Options {
  if (mapText !== undefined) return { map: "custom", mapText: writeMap(readTypedMap(mapText)) };
  if (map === GENERATED) return { map };
  if (!Object.hasOwn(maps, map)) {
    throw new Refusal(`There is no such map. Choose one of: ${Object.keys(maps).join(", ")}.`);
  }
  return { map, mapText: writeMap(readTypedMap(maps[map], map)) };
}
