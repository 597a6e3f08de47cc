import type { Bot, BotTurn, Level } from "roomwright";
import { angleOf, cos, FULL_TURN, sin, turnBetween } from "./rules/angles.ts";
import { arenaOf } from "./rules/arena.ts";
import { clamp, distanceBetween, rayToCircle, type Point } from "./rules/geometry.ts";
import { movePlayer } from "./rules/movement.ts";
import type { WolfRules } from "./rules/rules.ts";
import { rayOf, readyAt } from "./rules/shot.ts";
import { readEnemies, type Sighting } from "./rules/sightings.ts";
import { BODY_RADIUS, BULLET_SPEED, ENEMY_SPEED } from "./rules/tuning.ts";
import type { Walls } from "./rules/walls.ts";
import type { Input, Shared } from "./rules/world.ts";

interface Skill {
  /** How long it keeps to a plan before it looks again. */
  thinkTicks: number;
  maxTurn: number;
  /** The most that its aim is off, in steps of angle. */
  wobble: number;
  /** How much of a target's movement it allows for. */
  lead: number;
  /** It looks for a way out when an enemy is nearer than this. */
  wariness: number;
  pace: number;
}

const SKILLS: Record<Level, Skill> = {
  easy: { thinkTicks: 14, maxTurn: 26, wobble: 60, lead: 0, wariness: 80, pace: 0.75 },
  medium: { thinkTicks: 8, maxTurn: 45, wobble: 24, lead: 0.6, wariness: 110, pace: 0.9 },
  hard: { thinkTicks: 5, maxTurn: 90, wobble: 6, lead: 1, wariness: 140, pace: 1 },
};

interface Route {
  madeAt: number;
  /** The enemies at that tick, from which the target's velocity follows. */
  enemies: Sighting[];
  /** An index, or −1. */
  target: number;
  velocity: Point;
  aimError: number;
  /** The way to walk; undefined to stand. */
  heading: number | undefined;
}

const RANGE = 420;
const HEADINGS = Array.from({ length: 16 }, (_, i) => (i * FULL_TURN) / 16);
const RUN_TICKS = 18;
const ELBOW_ROOM = 160;
/** It keeps about this near to a teammate, when nothing is more pressing. */
const COMPANY = 110;
const IDLE: Input = { forward: 0, strafe: 0, turn: 0, fire: false };

const plans = new WeakMap<object, Route>();

/** A teammate that keeps its distance, stays with the others and shoots the nearest in sight. */
export const bot: Bot<WolfRules> = {
  move({ shared, fixed }, turn) {
    const me = shared.players[turn.seat];
    if (!me || me.health === 0) return IDLE;
    const { walls } = arenaOf(fixed);
    const skill = SKILLS[turn.level];
    const enemies = readEnemies(shared);
    let plan = plans.get(turn.memory);
    if (!plan || Math.abs(shared.tick - plan.madeAt) >= skill.thinkTicks) {
      plans.set(turn.memory, (plan = makePlan(walls, shared, enemies, turn, plan)));
    }

    const input = { ...IDLE };
    const target = enemies[plan.target];
    if (target && target.generation === plan.enemies[plan.target].generation) {
      const distance = distanceBetween(me, target);
      const ticks = (skill.lead * distance) / BULLET_SPEED;
      const dx = target.x + plan.velocity.x * ticks - me.x;
      const dy = target.y + plan.velocity.y * ticks - me.y;
      const wanted = turnBetween(me.angle, angleOf(dx, dy) + plan.aimError);
      input.turn = clamp(wanted, -skill.maxTurn, skill.maxTurn);
      const ready = shared.tick + 1 >= readyAt(me.shot);
      input.fire = ready && wanted === input.turn && walls.sees(me, target);
    } else if (plan.heading !== undefined) {
      input.turn = clamp(turnBetween(me.angle, plan.heading), -20, 20);
    }
    if (plan.heading !== undefined) {
      const aside = plan.heading - me.angle - input.turn;
      // Eighths keep the journal short.
      input.forward = Math.round(8 * skill.pace * cos(aside)) / 8 + 0;
      input.strafe = Math.round(8 * skill.pace * sin(aside)) / 8 + 0;
    }
    return input;
  },
};

function makePlan(
  walls: Walls,
  shared: Shared,
  enemies: Sighting[],
  turn: BotTurn,
  last: Route | undefined,
): Route {
  const me = shared.players[turn.seat];
  const skill = SKILLS[turn.level];
  const near = enemies
    .filter((enemy) => distanceBetween(me, enemy) < RANGE)
    .sort((a, b) => distanceBetween(me, a) - distanceBetween(me, b))
    .slice(0, 32);
  const seen = near.find((enemy) => walls.sees(me, enemy));
  const target = seen ? enemies.indexOf(seen) : -1;
  const before = last?.enemies[target];
  const velocity = { x: 0, y: 0 };
  if (seen && before?.generation === seen.generation) {
    const ticks = shared.tick - last!.madeAt;
    velocity.x = clamp((seen.x - before.x) / ticks, -ENEMY_SPEED, ENEMY_SPEED);
    velocity.y = clamp((seen.y - before.y) / ticks, -ENEMY_SPEED, ENEMY_SPEED);
  }
  const team = Object.values(shared.players).filter((other) => other !== me && other.health > 0);
  return {
    madeAt: shared.tick,
    enemies,
    target,
    velocity,
    aimError: seen ? turn.random.int(2 * skill.wobble + 1) - skill.wobble : 0,
    heading: chooseHeading(walls, me, { threats: near, team, skill, last: last?.heading }),
  };
}

interface Situation {
  threats: Point[];
  team: Point[];
  skill: Skill;
  last: number | undefined;
}

/** Tries a short run each way, and takes the one that goes best, unless standing is better. */
function chooseHeading(walls: Walls, me: Point, situation: Situation): number | undefined {
  const { threats, skill, last } = situation;
  const pressed = threats.length > 0 && distanceBetween(me, threats[0]) < skill.wariness;
  let best: number | undefined;
  let least = Infinity;
  for (const heading of [undefined, ...HEADINGS]) {
    const runner = { x: me.x, y: me.y, angle: heading ?? 0 };
    const run = { ...IDLE, forward: heading === undefined ? 0 : skill.pace };
    let cost = 0;
    for (let tick = 1; tick <= RUN_TICKS; tick++) {
      movePlayer(walls, runner, run);
      if (tick % 6 === 0) cost += dangerAt(runner, tick, threats);
    }
    cost += lonelinessAt(runner, situation) + crampAt(walls, runner, pressed ? threats : []);
    if (heading === undefined) cost -= pressed ? 0 : 0.1;
    else if (last !== undefined) cost -= 0.05 * cos(heading - last);
    if (cost < least) [best, least] = [heading, cost];
  }
  return best;
}

/** Supposes that every enemy comes straight for the place in the meantime. */
function dangerAt(point: Point, ticks: number, threats: readonly Point[]): number {
  let danger = 0;
  for (const threat of threats) {
    const gap = distanceBetween(point, threat) - ticks * ENEMY_SPEED - 2 * BODY_RADIUS;
    const closeness = clamp(1 - gap / 70, 0, 1.2);
    danger += (closeness * closeness * closeness * 6) / ticks;
  }
  return danger;
}

/** From 0 in the open to 2 where walls and enemies shut every way out. */
function crampAt(walls: Walls, { x, y }: Point, threats: readonly Point[]): number {
  let cramp = 0;
  for (let angle = 0; angle < FULL_TURN; angle += FULL_TURN / 8) {
    const ray = rayOf({ x, y, angle });
    let room = walls.cast(ray, ELBOW_ROOM);
    for (const threat of threats) {
      room = Math.min(room, rayToCircle(ray, threat.x, threat.y, 3 * BODY_RADIUS));
    }
    cramp += (1 - room / ELBOW_ROOM) / 4;
  }
  return cramp;
}

/** Too far from the team is bad, and so is standing in a teammate's face. */
function lonelinessAt(point: Point, { team }: Situation): number {
  if (team.length === 0) return 0;
  const apart = Math.min(...team.map((other) => distanceBetween(point, other)));
  return Math.max(0, apart - COMPANY) / 300 + Math.max(0, 4 * BODY_RADIUS - apart) / 60;
}
