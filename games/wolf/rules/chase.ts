import type { Arena } from "./arena.ts";
import { Crowd } from "./crowd.ts";
import { distanceBetween, lengthOf, snap, type Point } from "./geometry.ts";
import { BITE_TICKS, BODY_RADIUS, ENEMY_SPEED, MAX_ENEMIES } from "./tuning.ts";
import { SQUEEZED_RADIUS } from "./tuning.ts";
import type { Enemy, Player, World } from "./world.ts";

const TOUCHING = 2 * BODY_RADIUS;
/** How often the flow field learns where the players are. */
const GOAL_TICKS = 8;
/** Within this walk of a player in plain sight, an enemy leaves the field and goes straight. */
const CHARGE_DISTANCE = 120;
/** The share of the way from its velocity to the one it wants that an enemy goes in a tick. */
const AGILITY = 0.3;
// Of an overlap, the enemy with the longer walk gives way more, so a doorway never jams.
const GIVE_WAY = 0.6;
const STAND_FIRM = 0.15;

// Scratch space, written before it is read at every tick.
const crowd = new Crowd();
const spots = new Int32Array(MAX_ENEMIES);
const walks = new Float64Array(MAX_ENEMIES);

/** Moves every enemy one tick towards the nearest living player, and lets those in reach bite. */
export function chase(world: World, arena: Arena, living: readonly Player[]): void {
  const { enemies } = world;
  const { floor, flow, walls } = arena;
  if (world.tick % GOAL_TICKS === 1 || world.goals.length !== living.length) {
    world.goals = living.map((player) => floor.spotNear(player)).filter((spot) => spot >= 0);
  }
  flow.lead(world.goals);
  crowd.fill(enemies);
  for (let index = 0; index < enemies.length; index++) {
    const spot = (spots[index] = flow.nextFor(enemies[index]));
    const first = spot < 0 ? 0 : distanceBetween(enemies[index], floor.pointOf(spot));
    walks[index] = first + flow.distanceFrom(spot);
  }
  for (let index = 0; index < enemies.length; index++) {
    const enemy = enemies[index];
    const prey = nearestTo(enemy, living);
    const staggered = world.tick < enemy.staggeredUntil;
    steer(enemy, staggered ? enemy : headingOf(arena, enemy, index, prey));
    advance(arena, enemies, index, prey);
    if (world.practice || world.tick % BITE_TICKS !== 0) continue;
    for (const player of living) {
      if (distanceBetween(enemy, player) > TOUCHING || !walls.sees(enemy, player)) continue;
      player.health = Math.max(0, player.health - 1);
    }
  }
}

function nearestTo(enemy: Enemy, living: readonly Player[]): Player {
  let nearest = living[0];
  for (let i = 1; i < living.length; i++) {
    if (distanceBetween(enemy, living[i]) < distanceBetween(enemy, nearest)) nearest = living[i];
  }
  return nearest;
}

function headingOf({ floor, walls }: Arena, enemy: Enemy, index: number, prey: Point): Point {
  const walk = walks[index];
  if (walk === Infinity) return prey;
  const next = floor.pointOf(spots[index]);
  const distance = distanceBetween(enemy, prey);
  // A walk much longer than the line of sight means a slit that no body fits through.
  if (walk >= CHARGE_DISTANCE || walk >= 1.1 * distance + TOUCHING) return next;
  // A charge against the field would be undone by it, again and again.
  const accord = (next.x - enemy.x) * (prey.x - enemy.x) + (next.y - enemy.y) * (prey.y - enemy.y);
  return (accord > 0 || distance < 2 * TOUCHING) && walls.sees(enemy, prey) ? prey : next;
}

function steer(enemy: Enemy, to: Point): void {
  const distance = distanceBetween(enemy, to);
  const scale = distance === 0 ? 0 : ENEMY_SPEED / distance;
  enemy.vx = snap(enemy.vx + ((to.x - enemy.x) * scale - enemy.vx) * AGILITY);
  enemy.vy = snap(enemy.vy + ((to.y - enemy.y) * scale - enemy.vy) * AGILITY);
}

/** Takes the enemy's step, less what would put it inside another body or a wall. */
function advance({ walls }: Arena, enemies: readonly Enemy[], index: number, prey: Point): void {
  const enemy = enemies[index];
  const to = { x: enemy.x + enemy.vx, y: enemy.y + enemy.vy };
  const count = crowd.findNear(to.x, to.y);
  for (let i = 0; i < count; i++) {
    const other = crowd.found[i];
    const dx = to.x - enemies[other].x;
    const dy = to.y - enemies[other].y;
    if (dx * dx + dy * dy >= TOUCHING * TOUCHING || other === index) continue;
    const ahead = walks[other] < walks[index] || (walks[other] === walks[index] && other < index);
    repel(to, enemies[other], TOUCHING, ahead ? GIVE_WAY : STAND_FIRM);
  }
  repel(to, prey, TOUCHING - 2, 1);
  const dx = to.x - enemy.x;
  const dy = to.y - enemy.y;
  const scale = ENEMY_SPEED / Math.max(ENEMY_SPEED, lengthOf(dx, dy));
  walls.slide(enemy, dx * scale, dy * scale, SQUEEZED_RADIUS);
}

function repel(body: Point, from: Point, apart: number, share: number): void {
  const dx = body.x - from.x;
  const dy = body.y - from.y;
  if (dx * dx + dy * dy >= apart * apart) return;
  const distance = lengthOf(dx, dy);
  const push = (apart - distance) * share;
  body.x += distance === 0 ? push : (dx * push) / distance;
  body.y += distance === 0 ? 0 : (dy * push) / distance;
}
