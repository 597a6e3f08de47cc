import type { Bot, BotTurn, Level } from "../index.ts";
import { angleOf, cos, FULL_TURN, sin, turnBetween } from "./angles.ts";
import { arenaOf } from "./arena.ts";
import { clamp, distanceBetween, type Point } from "./geometry.ts";
import type { WolfRules } from "./rules.ts";
import { rayOf, readyAt } from "./shot.ts";
import { readEnemies, type Sighting } from "./sightings.ts";
import { BODY_RADIUS, BULLET_SPEED, ENEMY_SPEED } from "./tuning.ts";
import type { Walls } from "./walls.ts";
import type { Input, Shared, ShownPlayer } from "./world.ts";

interface Skill {
  /** How long it keeps to a plan before it looks again. */
  thinkTicks: number;
  maxTurn: number;
  /** The most that its aim is off, in steps of angle. */
  wobble: number;
  /** How much of a target's movement it allows for. */
  lead: number;
  /** It backs away from enemies nearer than this. */
  wariness: number;
  pace: number;
}

const SKILLS: Record<Level, Skill> = {
  easy: { thinkTicks: 14, maxTurn: 26, wobble: 45, lead: 0, wariness: 80, pace: 0.75 },
  medium: { thinkTicks: 8, maxTurn: 45, wobble: 24, lead: 0.6, wariness: 110, pace: 0.9 },
  hard: { thinkTicks: 4, maxTurn: 90, wobble: 6, lead: 1, wariness: 140, pace: 1 },
};

interface Plan {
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
const HEADINGS = 16;
const STRIDE = 48;
/** It keeps about this near to a teammate, when nothing is more pressing. */
const COMPANY = 110;
const IDLE: Input = { forward: 0, strafe: 0, turn: 0, fire: false };

const plans = new WeakMap<object, Plan>();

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
  last: Plan | undefined,
): Plan {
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

/** Tries a stride each way, and takes the one that ends best, unless standing is better. */
function chooseHeading(walls: Walls, me: ShownPlayer, situation: Situation): number | undefined {
  const { threats, skill, last } = situation;
  const pressed = threats.length > 0 && distanceBetween(me, threats[0]) < skill.wariness;
  let best: number | undefined;
  let least = 2 * dangerAt(me, situation) + lonelinessAt(me, situation) + (pressed ? 0.3 : -0.05);
  for (let angle = 0; angle < FULL_TURN; angle += FULL_TURN / HEADINGS) {
    const ray = rayOf({ x: me.x, y: me.y, angle });
    const room = walls.cast(ray, 4 * STRIDE) - BODY_RADIUS;
    if (room < STRIDE / 2) continue;
    const stride = Math.min(room, STRIDE);
    const halfway = { x: me.x + (ray.dx * stride) / 2, y: me.y + (ray.dy * stride) / 2 };
    const end = { x: me.x + ray.dx * stride, y: me.y + ray.dy * stride };
    const cramped = (pressed ? 0.6 : 0.1) * (1 - room / (4 * STRIDE));
    const steady = last === undefined ? 0 : 0.04 * cos(angle - last);
    const danger = dangerAt(halfway, situation) + dangerAt(end, situation);
    const cost = danger + lonelinessAt(end, situation) + cramped - steady;
    if (cost < least) [best, least] = [angle, cost];
  }
  return best;
}

function dangerAt(point: Point, { threats, skill }: Situation): number {
  let danger = 0;
  for (const threat of threats) {
    const closeness = Math.max(0, 1 - distanceBetween(point, threat) / skill.wariness);
    danger += 3 * closeness * closeness * closeness + closeness / 4;
  }
  return danger;
}

/** Too far from the team is bad, and so is standing in a teammate's face. */
function lonelinessAt(point: Point, { team }: Situation): number {
  if (team.length === 0) return 0;
  const apart = Math.min(...team.map((other) => distanceBetween(point, other)));
  return Math.max(0, apart - COMPANY) / 300 + Math.max(0, 4 * BODY_RADIUS - apart) / 60;
}
