import type { Point } from "./geometry.ts";
import { MAX_LAG_TICKS } from "./tuning.ts";
import type { World } from "./world.ts";

const LENGTH = MAX_LAG_TICKS + 1;
// A place is two 15-bit numbers of quarter units, which keeps snapshots short.
const GRAIN = 4;
const BITS = 15;

/** Remembers where the enemies are at the end of this tick. */
export function extendTrail(world: World): void {
  world.trail[world.tick % LENGTH] = world.enemies.map(
    ({ x, y }) => (Math.round(x * GRAIN) << BITS) | Math.round(y * GRAIN),
  );
}

/** Where each living enemy was, `lag` ticks before the last; undefined if it came later. */
export function enemiesAsSeen(world: World, lag: number): (Point | undefined)[] {
  const tick = Math.max(0, world.tick - 1 - Math.min(lag, MAX_LAG_TICKS));
  return world.trail[tick % LENGTH].map((place, index) =>
    world.enemies[index].bornAt > tick
      ? undefined
      : { x: (place >> BITS) / GRAIN, y: (place & ((1 << BITS) - 1)) / GRAIN },
  );
}
