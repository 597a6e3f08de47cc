import { Refusal } from "roomwright";
import { Floor } from "./floor.ts";
import { FlowField } from "./flow.ts";
import { parseMap, type WolfMap } from "./map.ts";
import { wallsOf, type Walls } from "./walls.ts";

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
/** By a map's content. Matches share these, and so do copies of one world. */
const floors = new Map<string, WeakRef<Floor>>();
/** These stay while no match holds them. The last used is last. */
const recent = new Set<Floor>();

export function arenaOf(map: WolfMap): Arena {
  let arena = arenas.get(map);
  if (!arena) {
    const building = buildFloor(map);
    let next = building.next();
    while (!next.done) next = building.next();
    const floor = next.value;
    arenas.set(map, (arena = { walls: floor.walls, floor, flow: new FlowField(floor) }));
  }
  return arena;
}

/** The floor of a map, if some match or recent request has had it built. */
export function builtFloor(map: WolfMap): Floor | undefined {
  return floors.get(keyOf(map))?.deref();
}

export function* buildFloor(map: WolfMap): Generator<void, Floor> {
  const key = keyOf(map);
  let floor = floors.get(key)?.deref();
  if (!floor) {
    floor = yield* Floor.build(wallsOf(map));
    for (const [other, kept] of floors) if (!kept.deref()) floors.delete(other);
    floors.set(key, new WeakRef(floor));
  }
  recent.delete(floor);
  recent.add(floor);
  if (recent.size > REMEMBERED_MAPS) recent.delete(recent.values().next().value!);
  return floor;
}

function keyOf({ width, height, walls }: WolfMap): string {
  return JSON.stringify([width, height, walls]);
}

/** Reads a map file, and refuses one that leaves nowhere to stand. */
export function playableMap(text: string, name = "map"): WolfMap {
  const map = parseMap(text, name);
  if (arenaOf(map).floor.main.length >= MIN_SPOTS) return map;
  throw new Refusal(
    `${name}: there is no room to play; leave open floor of 60 by 60 units or more`,
  );
}
