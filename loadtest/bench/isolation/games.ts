import { defineGame, flowRules, turnRules, z } from "roomwright";

export const endless = defineGame({
  name: "endless",
  rules: turnRules({
    seats: 1,
    move: z.object({}),
    setup: () => ({ turns: 0 }),
    shared: () => ({}),
    play(world) {
      while (world.turns >= 0) world.turns ^= 1;
    },
    next: () => ({ wait: [0] }),
  }),
});

/** Every move changes every part of a view of so many objects, which has no schema. */
export const crowd = defineGame({
  name: "crowd",
  rules: turnRules({
    options: z.object({ count: z.int().default(1) }),
    seats: 1,
    move: z.object({}),
    setup: ({ count }) => ({ count, moves: 0 }),
    shared: ({ count, moves }) => ({
      units: Array.from({ length: count }, (_, id) => ({
        id,
        x: id + moves,
        y: id - moves,
        hp: 100,
      })),
    }),
    play: (world) => void world.moves++,
    next: () => ({ wait: [0] }),
  }),
});

/** One round of 1,000 questions, whose answers show only at its end. */
export const marathon = defineGame({
  name: "marathon",
  rules: flowRules({
    seats: 2,
    setup: () => ({ asked: 0 }),
    shared: ({ asked }) => ({ asked }),
    *round(world, match) {
      let sum = 0;
      for (; world.asked < 1000; world.asked++) {
        sum += yield* match.ask(world.asked % 2, "digit", { choices: () => [0, 1] });
      }
      return { winners: [sum % 2] };
    },
  }),
});
