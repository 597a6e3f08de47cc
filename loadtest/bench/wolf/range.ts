// A shooting range on Wolf's own rules, and a marksman who knows only what is drawn.
import type { Intent } from "../../../games/wolf/view/gunner.ts";
import { RADIANS_PER_STEP, swing, type Scene } from "../../../games/wolf/view/draw/scene.ts";
import { wolf } from "../../../games/wolf/game.ts";
import { angleOf, cos, sin } from "../../../games/wolf/rules/angles.ts";
import { distanceBetween, snap, type Point } from "../../../games/wolf/rules/geometry.ts";
import { BODY_RADIUS, BULLET_SPEED, ENEMY_SPEED } from "../../../games/wolf/rules/tuning.ts";

const MIDDLE = 300;
const TRACK_RADIUS = 200;
/** In steps of angle. */
const HARE_AHEAD = 60;

export const RANGE_OPTIONS = { mapText: `0 ${2 * MIDDLE} ${2 * MIDDLE}`, practice: true };

function onTrack(angle: number): Point {
  return {
    x: snap(MIDDLE + TRACK_RADIUS * cos(angle)),
    y: snap(MIDDLE + TRACK_RADIUS * sin(angle)),
  };
}

/**
 * Seat 0 starts in the middle. Seat 1 is a hare on a rail, which one enemy chases round and round,
 * always across the line of fire. A hit neither wounds nor slows it, and counts as a kill.
 */
export const range: typeof wolf = {
  ...wolf,
  name: "range",
  rules: {
    ...wolf.rules,
    step(world, inputs, match) {
      const [enemy] = world.enemies;
      const { 0: marksman, 1: hare } = world.players;
      if (world.tick === 0) {
        Object.assign(marksman, { x: MIDDLE, y: MIDDLE });
        Object.assign(enemy, onTrack(0));
      }
      Object.assign(hare, onTrack(angleOf(enemy.x - MIDDLE, enemy.y - MIDDLE) + HARE_AHEAD));
      const outcome = wolf.rules.step(world, inputs, match);
      marksman.kills += enemy.wounds;
      enemy.wounds = enemy.staggeredUntil = 0;
      return outcome;
    },
  },
};

/** Turns to where the drawn enemy will be when a bullet gets there, and fires once on target. */
export function aim({ eyes, enemies: [enemy] }: Scene): Intent {
  if (!eyes || !enemy) return { forward: 0, strafe: 0, turn: 0, fire: false };
  const lead = ((distanceBetween(eyes, enemy) - BODY_RADIUS) / BULLET_SPEED) * ENEMY_SPEED;
  const dx = enemy.x + Math.cos(enemy.heading) * lead - eyes.x;
  const dy = enemy.y + Math.sin(enemy.heading) * lead - eyes.y;
  const turn = swing(eyes.heading, Math.atan2(dy, dx)) / RADIANS_PER_STEP;
  return { forward: 0, strafe: 0, turn, fire: Math.abs(turn) < 8 };
}
