// Pig: roll as often as you dare, but a 1 loses all that you have rolled this turn.
import { defineGame, turnRules, z } from "roomwright";

export const rules = turnRules({
  options: z.object({ goal: z.int().min(10).max(200).default(50).meta({ title: "Goal" }) }),
  seats: () => ({ min: 2, max: 4 }),
  move: z.object({ action: z.enum(["roll", "hold"]) }),

  // The world stays on the server. It is plain data, which the rules change in place.
  setup: ({ goal }, match) => ({ goal, scores: match.seats.map(() => 0), turn: 0, pot: 0, die: 0 }),

  // What everyone may know. This game has no secrets.
  shared: (world) => world,

  moves: ({ shared }) =>
    shared.pot > 0 ? [{ action: "roll" }, { action: "hold" }] : [{ action: "roll" }],

  play(world, seat, { action }, match) {
    if (action === "hold") {
      world.scores[seat] += world.pot;
    } else {
      world.die = 1 + match.random.int(6);
      world.pot += world.die;
      if (world.die > 1) return;
    }
    world.pot = 0;
    world.turn = match.after(seat);
  },

  // A seat resigned, or ran out of time.
  leave(world, seat, match) {
    if (seat !== world.turn) return;
    world.pot = 0;
    world.turn = match.after(seat);
  },

  // Who moves next, or who has won.
  next({ goal, scores, turn }) {
    const winner = scores.findIndex((score) => score >= goal);
    return winner >= 0
      ? { winners: [winner], reason: "goal reached" }
      : { wait: [turn], ms: 60_000 };
  },
});

export const game = defineGame({
  name: "my-game",
  title: "My game",
  description: "Roll as often as you dare.",
  help: [
    "Each roll adds to your pot. Hold to bank the pot and pass the die.",
    "A 1 empties the pot and ends your turn. The first to bank the goal wins.",
  ],
  rules,
  bySeat: ["shared.scores"],
  seatFields: ["shared.turn"],
  // Without this line, a generic view shows the state and offers the legal moves.
  view: () => import("./view.ts"),
});
