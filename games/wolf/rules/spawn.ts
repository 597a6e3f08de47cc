import type { Random } from "roomwright";
import { FULL_TURN } from "./angles.ts";
import { arenaOf, type Arena } from "./arena.ts";
import { distanceBetween, type Point } from "./geometry.ts";
import type { WolfMap } from "./map.ts";
import { rayOf } from "./shot.ts";
import { BODY_RADIUS, SPAWN_DISTANCE } from "./tuning.ts";
import { livingPlayers, type Enemy, type Pose, type World } from "./world.ts";

const TRIES = 40;
/** On a huge map, an enemy that appears farther away than this is long in coming. */
const FAR = 700;
const BESIDE = 45;
const SAFE = 200;
const DIRECTIONS = 16;

/**
 * The best of some random spots of the main floor. A fault of 0 is good enough to stop at.
 * `faultOf` is told the least so far, and need not be exact about a spot that cannot beat it.
 */
function choose(
  map: WolfMap,
  random: Random,
  faultOf: (at: Point, least: number) => number,
  tries = TRIES,
): Point {
  const { floor } = arenaOf(map);
  let best: Point | undefined;
  let least = Infinity;
  for (let tried = 0; tried < tries && least > 0; tried++) {
    const point = floor.pointOf(floor.main[random.int(floor.main.length)]);
    const fault = faultOf(point, least);
    if (fault < least) [best, least] = [point, fault];
  }
  return best!;
}

function distanceToNearest(point: Point, others: readonly Point[]): number {
  let least = Infinity;
  for (const other of others) least = Math.min(least, distanceBetween(point, other));
  return least;
}

/** How far one can see in one of the directions. */
function outlook({ walls }: Arena, { x, y }: Point, direction: number): number {
  return walls.cast(rayOf({ x, y, angle: (direction * FULL_TURN) / DIRECTIONS }), FAR);
}

/** A place with room on every side. */
export function chooseStart(map: WolfMap, random: Random): Point {
  const arena = arenaOf(map);
  return choose(map, random, (point, least) => {
    let fault = -Infinity;
    for (let direction = 0; direction < DIRECTIONS && fault < least; direction++) {
      fault = Math.max(fault, 100 - outlook(arena, point, direction));
    }
    return fault;
  });
}

/** Near the team but clear of enemies, and facing the longest view. */
export function placePlayer(world: World, random: Random): Pose {
  const team = livingPlayers(world);
  const arena = arenaOf(world.map);
  function faultOf(point: Point, least: number): number {
    const apart = distanceToNearest(point, team);
    const misplaced = Math.abs(apart - BESIDE) + (apart < 2 * BODY_RADIUS ? 1000 : 0);
    if (misplaced >= least) return misplaced;
    const fault = misplaced + 5 * Math.max(0, SAFE - distanceToNearest(point, world.enemies));
    if (fault >= least) return fault;
    return fault + (apart < SAFE && arena.walls.sees(point, team[0]) ? 0 : 100);
  }
  const { x, y } = team.length === 0 ? world.start : choose(world.map, random, faultOf, 10 * TRIES);
  const views = Array.from({ length: DIRECTIONS }, (_, each) => outlook(arena, { x, y }, each));
  return { x, y, angle: (views.indexOf(Math.max(...views)) * FULL_TURN) / DIRECTIONS };
}

/** Away from the players and, if it can be, out of their sight. */
export function newEnemy(world: World, random: Random, generation = 0): Enemy {
  const living = livingPlayers(world);
  const team = living.length > 0 ? living : [world.start];
  const { walls } = arenaOf(world.map);
  const { x, y } = choose(world.map, random, (point, least) => {
    const away = distanceToNearest(point, team);
    const near = away < SPAWN_DISTANCE;
    const misplaced = near ? 100 + SPAWN_DISTANCE - away : away > FAR ? 1 + (away - FAR) / 100 : 0;
    if (misplaced >= least) return misplaced;
    const touching = world.enemies.some((enemy) => distanceBetween(point, enemy) < 2 * BODY_RADIUS);
    const stacked = touching ? 50 : 0;
    if (misplaced > 0) return misplaced + stacked;
    return stacked + (team.some((player) => walls.sees(player, point)) ? 1 : 0);
  });
  return { x, y, vx: 0, vy: 0, wounds: 0, staggeredUntil: 0, bornAt: world.tick, generation };
}
