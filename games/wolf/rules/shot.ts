import { cos, sin } from "./angles.ts";
import { clamp, rayToCircle, type Point, type Ray } from "./geometry.ts";
import { BODY_RADIUS, BULLET_SPEED, RELOAD_TICKS } from "./tuning.ts";
import type { Walls } from "./walls.ts";
import type { Pose, Shot } from "./world.ts";

export function rayOf({ x, y, angle }: Pose): Ray {
  return { x, y, dx: cos(angle), dy: sin(angle) };
}

/** The shot of a player who has yet to fire. */
export function noShot(): Shot {
  return { x: 0, y: 0, angle: 0, firedAt: -RELOAD_TICKS, reach: 0 };
}

export function fire(walls: Walls, from: Pose, tick: number): Shot {
  const { x, y, angle } = from;
  return { x, y, angle, firedAt: tick, reach: Math.floor(walls.cast(rayOf(from))) };
}

/** The first tick at which the shot's owner may fire again. */
export function readyAt({ firedAt, reach }: Shot): number {
  return firedAt + Math.max(RELOAD_TICKS, Math.ceil(reach / BULLET_SPEED));
}

/** How far the bullet has flown by the end of a tick, whole or not. */
export function flownBy(shot: Shot, tick: number): number {
  return clamp((tick - shot.firedAt + 1) * BULLET_SPEED, 0, shot.reach);
}

export function placeOf(shot: Shot, tick: number): Point {
  const flown = flownBy(shot, tick);
  return { x: shot.x + cos(shot.angle) * flown, y: shot.y + sin(shot.angle) * flown };
}

export function fliesDuring(shot: Shot, tick: number): boolean {
  return flownBy(shot, tick - 1) < shot.reach;
}

/**
 * Sweeps the bullet along the whole of one tick's stretch, so that it skips nobody. Ends the shot
 * at the first target that it meets, and returns that target's index, or −1.
 */
export function strike(shot: Shot, tick: number, targets: readonly (Point | undefined)[]): number {
  const from = flownBy(shot, tick - 1);
  const ray = { ...rayOf(shot), ...placeOf(shot, tick - 1) };
  let nearest = flownBy(shot, tick) - from;
  let struck = -1;
  for (let index = 0; index < targets.length; index++) {
    const target = targets[index];
    const distance = target ? rayToCircle(ray, target.x, target.y, BODY_RADIUS) : Infinity;
    if (distance < nearest) [nearest, struck] = [distance, index];
  }
  if (struck >= 0) shot.reach = from + Math.ceil(nearest);
  return struck;
}
