import { z } from "zod";
import { turnRules, type Wait } from "../../rules/contract.ts";
import { defineGame } from "../../match/game.ts";

/**
 * A game that goes through the waits in its options, and logs what happens. A "whisper" may be made
 * at any time. Moves in a secret wait show to their own seat alone. Seats 0 and 1 share a channel.
 */
export const scripted = defineGame({
  name: "scripted",
  rules: turnRules({
    options: z.object({
      players: z.int().default(3),
      waits: z.array(z.any()).default([]),
      clock: z.any().optional(),
      /** A late seat stays in. */
      lenient: z.boolean().default(false),
      outcome: z.any().default({ winners: [] }),
    }),
    seats: ({ players }) => ({ min: players, max: players }),
    move: z.enum(["move", "end", "keep", "whisper", "agree"]),
    anytime: (move) => move === "whisper" || move === "agree",
    clock: ({ clock }) => clock,
    setup: ({ waits, lenient, outcome }, match) => ({
      waits: waits as Wait[],
      lenient,
      outcome,
      step: -1,
      log: [] as string[],
      notes: match.seats.map(() => 0),
      data: match.seats.map((seat) => match.seatData(seat) ?? null),
    }),
    shared: ({ step, log }) => ({ step, log }),
    own: ({ notes }, seat) => ({ notes: notes[seat] }),
    chat: (_world, seat) =>
      seat < 2
        ? { table: "everyone" as const, pair: [0, 1] }
        : seat === 2
          ? { table: "everyone" as const }
          : {},
    moves: () => ["move", "end", "keep", "whisper", "agree"],
    play(world, seat, move, match) {
      if (world.waits[world.step].secret) world.notes[seat]++;
      else world.log.push(`${seat} ${move} at ${match.now}`);
      if (move === "end" || move === "agree") match.endWait();
      if (move === "keep") match.keepWaiting();
    },
    timeout(world, seat, match) {
      if (world.waits[world.step].secret) return;
      world.log.push(`${seat} late at ${match.now}`);
      if (!world.lenient) match.out(seat);
    },
    next: (world) => world.waits[++world.step] ?? world.outcome,
  }),
  bot: { move: () => "move", paceMs: 0 },
  publicOptions: [],
});
