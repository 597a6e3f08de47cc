import type { Bot } from "roomwright";
import { LENGTH, TICKS_PER_SECOND, type Point } from "./court.ts";
import { openTeams, REACH, seatsOf, wayOf, type rules } from "./rules.ts";

/** How hard it runs, and how well it must be lined up to flick: 1 is exactly. */
const SKILLS = {
  easy: { pace: 0.55, aim: 0.3 },
  medium: { pace: 0.8, aim: 0.75 },
  hard: { pace: 1, aim: 0.9 },
};

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function towards(from: Point, to: Point): Point {
  const far = Math.max(0.01, distance(from, to));
  return { x: (to.x - from.x) / far, y: (to.y - from.y) / far };
}

/** Of each pair, the nearer gets behind the ball and drives it. The other guards the burrow. */
export const bot: Bot<typeof rules> = {
  move({ shared: world }, { seat, level, command }) {
    const { ball, beetles } = world;
    const me = beetles[seat];
    if (world.phase === "teams") {
      // People choose first.
      const isLate = world.pause < TICKS_PER_SECOND - 10 * seat;
      if (isLate && !me.team) command({ team: openTeams(world)[0] });
      return undefined;
    }
    const { pace, aim } = SKILLS[level];
    const way = wayOf(me.team);
    const shot = towards(ball, { x: way * LENGTH, y: 0 });
    const approach = towards(me, ball);
    const lined = approach.x * shot.x + approach.y * shot.y;
    // From the wrong side, it goes round.
    const round = lined > 0 ? 0 : 1.7 * Math.sign(approach.x * shot.y - approach.y * shot.x || 1);
    const behind = lined > 0.9 ? 0 : 1.5;
    const drives = seatsOf(world, me.team!).every(
      (mate) => distance(beetles[mate], ball) >= distance(me, ball),
    );
    const goal = drives
      ? {
          x: ball.x - behind * shot.x - round * shot.y,
          y: ball.y - behind * shot.y + round * shot.x,
        }
      : { x: 0.4 * ball.x - 0.6 * way * LENGTH, y: 0.4 * ball.y };
    const heading = towards(me, goal);
    // Eighths keep the journal short.
    const axis = (part: number) =>
      Math.round(8 * part * pace * Math.min(1, distance(me, goal))) / 8;
    const flick = distance(me, ball) < REACH && (lined > aim || (lined > 0 && way * ball.x < -5));
    return { dx: axis(heading.x), dy: axis(heading.y), flick };
  },
};
