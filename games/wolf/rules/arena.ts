import { Refusal } from "roomwright";
import { Floor } from "./floor.ts";
import { FlowField } from "./flow.ts";
import { parseMap, type WolfMap } from "./map.ts";
import { Walls } from "./walls.ts";

/** What is worked out from a map. It is a cache: nothing in it tells how a match has gone. */
export interface Arena {
  walls: Walls;
  floor: Floor;
  flow: FlowField;
}

/** About 60 by 60 units: room for four players and an enemy. */
const MIN_SPOTS = 16;

const REMEMBERED_MAPS = 8;

const arenas = new WeakMap<WolfMap, Arena>();
/** By a map's content, the last used last. Matches share these, and so do copies of one world. */
const grounds = new Map<string, Omit<Arena, "flow">>();

export function arenaOf(map: WolfMap): Arena {
  let arena = arenas.get(map);
  if (!arena) {
    const { walls, floor } = groundOf(map);
    arenas.set(map, (arena = { walls, floor, flow: new FlowField(floor) }));
  }
  return arena;
}

function groundOf(map: WolfMap): Omit<Arena, "flow"> {
  const key = JSON.stringify([map.width, map.height, map.walls]);
  const walls = grounds.get(key)?.walls ?? new Walls(map);
  const ground = grounds.get(key) ?? { walls, floor: new Floor(walls) };
  grounds.delete(key);
  grounds.set(key, ground);
  if (grounds.size > REMEMBERED_MAPS) grounds.delete(grounds.keys().next().value!);
  return ground;
}

/** Reads a map file, and refuses one that leaves nowhere to stand. */
export function playableMap(text: string, name = "map"): WolfMap {
  const map = parseMap(text, name);
  if (arenaOf(map).floor.main.length >= MIN_SPOTS) return map;
  throw new Refusal(
    `${name}: there is no room to play; leave open floor of 60 by 60 units or more`,
  );
}
