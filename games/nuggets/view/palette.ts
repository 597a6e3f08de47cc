// A dungeon is dark in either theme. The ground's colours are those in full light.

export const DARKNESS = 0x0c1222;
export const LAMPLIGHT = 0xff9a2e;
/** The dotted paper on which the map is yet to be drawn. */
export const UNCHARTED = 0x131b33;
export const UNCHARTED_DOT = 0x4a5f9e;
export const ROCK_FACE = 0x24222a;
export const ROCK_VEIN = 0x34313c;
export const FLOORS = [0x8f7a5c, 0x887356, 0x957f60, 0x836f54];
export const FLOOR_EDGE = 0xa48e6d;
export const MORTAR = 0x6b5941;
export const PASSAGE_FLOOR = 0x866443;
export const PEBBLE = 0xa8845b;
export const WALL_TOPS = [0xd9ccb4, 0xd2c4ab, 0xded2bb];
export const WALL_JOINT = 0xb3a488;
export const WALL_FRONT = 0x5a4c42;
export const GOLD = 0xffd23f;
export const GOLD_SHINE = 0xfff6c8;
export const GOLD_EDGE = 0x5c3a00;

/** The side of a cell in the scene's units, before the camera scales it. */
export const TILE = 32;

export function cssOf(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}
