import { defineGame, schema, t, turnRules, z } from "roomwright";

/** A game from outside, with no bot of its own: take one or two, and the last to take wins. */
export const countdown = defineGame({
  name: "countdown",
  rules: turnRules({
    options: z.object({ fault: z.enum(["none", "throws", "refuses"]).default("none") }),
    seats: 2,
    move: z.object({ take: z.int() }),
    setup: ({ fault }) => ({ fault, left: 6, turn: 1 }),
    shared: ({ left, fault }) => ({ left, fault }),
    moves: () => [{ take: 1 }, { take: 2 }],
    refuse: ({ shared }) => (shared.fault === "refuses" ? "No <b>\u001b[2J." : undefined),
    play(world, _seat, { take }) {
      if (world.fault === "throws") throw new Error("the game is broken");
      world.left -= take;
    },
    next(world) {
      if (world.left <= 0) return { winners: [world.turn] };
      world.turn = 1 - world.turn;
      return { wait: [world.turn] };
    },
  }),
  schema: { shared: schema({ left: t.int8(), fault: t.string() }, "Countdown") },
});
