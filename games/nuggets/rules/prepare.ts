import { Refusal, seededRandom } from "roomwright";
import { readMap, readTypedMap, withoutPadding, writeMap, type NuggetsMap } from "./map.ts";
import { DRAWN_MAPS } from "./maps.ts";
import { GENERATED, type Options } from "./rules.ts";
import { look, noFinds } from "./sight.ts";

/** The generated map has no text until its match starts. */
export const SHIPPED_MAPS: Record<string, string> = { [GENERATED]: "", ...DRAWN_MAPS };

/** Of a look, on average. The largest bare room takes 74,000, and no shipped map 2,000. */
const MAX_WORK = 150_000;
const SAMPLES = 12;

/** Puts the map's text in the options, so that a match outlives the file. Refuses a bad map. */
export function prepare({ map, mapText }: Options, maps: Record<string, string>): Options {
  if (mapText !== undefined) {
    const pasted = readPasted(mapText);
    Array.from(expectAffordable(pasted));
    return { map: "custom", mapText: writeMap(pasted) };
  }
  if (map === GENERATED) return { map };
  if (!Object.hasOwn(maps, map)) {
    throw new Refusal(`There is no such map. Choose one of: ${Object.keys(maps).join(", ")}.`);
  }
  return { map, mapText: writeMap(readTypedMap(maps[map], map)) };
}

/** Reads a map and tries it in steps, so that `prepare` finds that done. */
export function* warmUp({ mapText }: Options): Generator<void, void> {
  if (mapText !== undefined) yield* expectAffordable(readPasted(mapText));
}

/** It is read as it was given first, so that a refusal names the place that its author sees. */
function readPasted(text: string): NuggetsMap {
  return readMap(withoutPadding(writeMap(readTypedMap(text))));
}

/** The last terrain that passed. */
let affordable: string | undefined;

/**
 * Bounds what a pasted map costs, since every seat looks around when the match starts. The rules
 * themselves take any map, so stored matches and the operator's own files are not held to this.
 */
function* expectAffordable(map: NuggetsMap): Generator<void, void> {
  if (map.terrain === affordable) return;
  yield;
  // Seeded by the map, so that it cannot be drawn to wall in just the spots that are tried.
  const random = seededRandom(map.terrain);
  let left = SAMPLES * MAX_WORK;
  for (let count = 0; count < SAMPLES; count++) {
    yield;
    left -= look(map, random.pick(map.places), noFinds(map), undefined, left);
    if (left < 0) {
      throw new Refusal(
        "map: too much is in sight at once for a pasted map; divide its largest room with walls, or take pillars out of it",
      );
    }
  }
  affordable = map.terrain;
}
