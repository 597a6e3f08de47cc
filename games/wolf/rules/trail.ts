import { remember, rewind } from "roomwright";
import type { Point } from "./geometry.ts";
import type { World } from "./world.ts";

// A place is two 15-bit numbers of quarter units, which keeps snapshots short.
const GRAIN = 4;
const BITS = 15;

/** Remembers where the enemies are at the end of this tick. */
export function extendTrail(world: World): void {
  const places = world.enemies.map(
    ({ x, y }) => (Math.round(x * GRAIN) << BITS) | Math.round(y * GRAIN),
  );
  remember(world.trail, world.tick, places);
}

/** Where each living enemy was, `lag` ticks before the last; undefined if it came later. */
export function enemiesAsSeen(world: World, lag: number): (Point | undefined)[] {
  const { tick, moment } = rewind(world.trail, world.tick - 1, lag);
  return moment.map((place, index) =>
    world.enemies[index].bornAt > tick
      ? undefined
      : { x: (place >> BITS) / GRAIN, y: (place & ((1 << BITS) - 1)) / GRAIN },
  );
}
