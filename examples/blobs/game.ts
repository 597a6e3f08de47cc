import { defineGame, type Bot } from "roomwright";
import { picture } from "./picture.ts";
import {
  APPETITE,
  distance,
  radiusOf,
  rules,
  SIZE,
  UPGRADES,
  whyNot,
  type Point,
} from "./rules.ts";

/** How far off it notices other blobs, and how fast it swims. */
const SKILLS = {
  easy: { wariness: 60, pace: 0.7 },
  medium: { wariness: 140, pace: 0.85 },
  hard: { wariness: 240, pace: 1 },
};

/** Flees the heavier, chases the lighter, and otherwise makes for the nearest pellet. */
const bot: Bot<typeof rules> = {
  move({ own: { blobs, pellets, kit } }, { seat, level, command }) {
    const me = blobs[seat];
    // Each has a favourite upgrade, and spends at most half of itself on it.
    const buy = UPGRADES[me.id % UPGRADES.length];
    if (!whyNot(buy, { ...me, mass: me.mass / 2 }, kit)) command({ buy });
    const { wariness, pace } = SKILLS[level];
    const nearest = (points: Point[]) =>
      points.reduce<Point | undefined>(
        (best, point) => (best && distance(me, best) < distance(me, point) ? best : point),
        undefined,
      );
    const near = Object.values(blobs).filter(
      ({ x, y, mass }) => distance(me, { x, y }) < wariness + radiusOf(Math.max(mass, me.mass)),
    );
    const threat = nearest(near.filter(({ mass }) => mass >= APPETITE * me.mass));
    const prey = nearest(near.filter(({ mass }) => me.mass >= APPETITE * mass));
    const goal = threat ?? prey ?? nearest(Object.values(pellets)) ?? { x: SIZE / 2, y: SIZE / 2 };
    const scale = (threat ? -pace : pace) / Math.max(1, distance(me, goal));
    // Sixteenths keep the journal short.
    const axis = (offset: number) => Math.round(16 * offset * scale) / 16;
    return { dx: axis(goal.x - me.x), dy: axis(goal.y - me.y) };
  },
};

export const blobs = defineGame({
  name: "blobs",
  title: "Blobs",
  description: "Eat, grow, and swallow anyone smaller.",
  help: [
    "Your blob swims towards the mouse or your finger. The arrow keys steer too.",
    "Pellets make you heavier and slower. Cover the middle of a smaller blob to swallow it.",
    "Spend mass on upgrades with the buttons, or with the keys 1, 2 and 3.",
    "The pond never closes. The most that you weighed before you were swallowed goes on the board.",
  ],
  picture,
  rules,
  spectators: { live: true },
  smooth: ["own.blobs.*.x", "own.blobs.*.y", { path: "own.blobs.*.mass", jump: Infinity }],
  bot,
  bots: 12,
  awayMs: 10_000,
  scoreUnit: "mass",
  view: () => import("./view.ts"),
});
