// Loaded as a game file, since only those have their loops checked.
import { defineGame, turnRules, z } from "roomwright";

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
