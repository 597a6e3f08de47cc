// Star dash: everyone runs for the same star.
import { defineGame, tickRules, TICKS_PER_SECOND, z, type Random } from "roomwright";

export const SIZE = 600;
export const RADIUS = 16;
const SPEED = 7;

interface Point {
  x: number;
  y: number;
}

const anywhere = (random: Random): Point => ({ x: random.int(SIZE), y: random.int(SIZE) });
const length = (x: number, y: number) => Math.sqrt(x * x + y * y);
const axis = z.number().min(-1).max(1).default(0);

/** The server and the player's page both move a runner with this. */
function run(runner: Point, { dx, dy }: { dx: number; dy: number }) {
  const speed = SPEED / Math.max(1, length(dx, dy));
  runner.x = Math.min(SIZE, Math.max(0, runner.x + dx * speed));
  runner.y = Math.min(SIZE, Math.max(0, runner.y + dy * speed));
}

export const rules = tickRules({
  options: z.object({ seconds: z.int().min(5).max(300).default(45).meta({ title: "Seconds" }) }),
  seats: () => ({ min: 2, max: 6 }),
  input: z.object({ dx: axis, dy: axis }),

  // The world stays on the server. It is plain data, which the rules change in place.
  setup: ({ seconds }, { seats, random }) => ({
    ticksLeft: seconds * TICKS_PER_SECOND,
    star: anywhere(random),
    runners: seats.map(() => ({ ...anywhere(random), score: 0 })),
  }),

  // What everyone may know.
  shared: ({ ticksLeft, star, runners }) => ({
    secondsLeft: Math.ceil(ticksLeft / TICKS_PER_SECOND),
    star,
    runners,
  }),

  // One tick. A seat usually has one new input, but none or several after a network stall.
  step(world, inputs, { seats, random }) {
    for (const seat of seats) {
      const runner = world.runners[seat];
      for (const input of inputs[seat] ?? []) run(runner, input);
      if (length(runner.x - world.star.x, runner.y - world.star.y) > 2 * RADIUS) continue;
      runner.score++;
      world.star = anywhere(random);
    }
    if (--world.ticksLeft > 0) return;
    const best = Math.max(...seats.map((seat) => world.runners[seat].score));
    return {
      winners: seats.filter((seat) => world.runners[seat].score === best),
      reason: "most stars",
    };
  },

  // What an input does to the player's own view, without waiting for the server.
  predict: ({ shared }, seat, input) => run(shared.runners[seat], input),
});

export const game = defineGame({
  name: "my-game",
  title: "My game",
  description: "Get to the star first.",
  help: [
    "Run with the arrow keys, or hold the mouse or a finger where you want to go.",
    "Whoever has the most stars when time is up wins.",
  ],
  rules,
  // The numbers to draw between the server's patches.
  smooth: ["shared.runners.*.x", "shared.runners.*.y"],
  bot: {
    move({ shared: { star, runners } }, { seat, level }) {
      const [x, y] = [star.x - runners[seat].x, star.y - runners[seat].y];
      const scale = { easy: 0.4, medium: 0.6, hard: 0.9 }[level] / Math.max(1, length(x, y));
      return { dx: x * scale, dy: y * scale };
    },
  },
  view: () => import("./view.ts"),
});
