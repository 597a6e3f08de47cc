import { writeFiles } from "../../support/game-files.ts";

/** Four games with private rules and a file of scenes, in a folder of their own. */
export const devProject = (play = "world.total += add;") =>
  writeFiles({
    "game.ts": `
      import { defineGame, flowRules, tickRules, turnRules, z } from "roomwright";
      export const race = defineGame({
        name: "race",
        rules: turnRules({
          seats: 2,
          move: z.object({ add: z.int() }),
          setup(_, { random }) {
            const pawns = [{ at: 0 }, { at: 1 }];
            return { total: 0, turn: 0, luck: random.int(1e9), pawns, lead: pawns[1], seen: new Map([["a", 1]]) };
          },
          shared: ({ total, lead }) => ({ total, lead: lead.at }),
          secrets: false,
          moves: () => [{ add: 1 }, { add: 2 }],
          play(world, seat, { add }) {
            if (world.total === 777) throw new Error("unlucky");
            ${play}
            world.turn = 1 - seat;
          },
          timeout: (world, seat) => void (world.turn = 1 - seat),
          next: ({ total, turn }) => (total >= 300 && total !== 777 ? { winners: [turn] } : { wait: [turn], ms: 60_000 }),
        }),
        bot: { move: () => ({ add: 2 }), paceMs: 600_000 },
      });
      export const bids = defineGame({
        name: "bids",
        rules: flowRules({
          seats: 2,
          setup: () => ({ cards: [1, 2, 3], won: [] as number[] }),
          shared: ({ won }) => ({ won }),
          *round(world, match) {
            yield* match.pause(5);
            const bid = yield* match.ask(0, "bid", { choices: () => world.cards, ms: 20 });
            if (world.won.push(bid) === 3) return { winners: [0] };
          },
        }),
      });
      export const walk = defineGame({
        name: "walk",
        rules: tickRules({
          seats: 2,
          input: z.object({ go: z.boolean().default(false) }),
          setup: () => ({ ticks: 0, at: [0, 0] }),
          shared: (world) => world,
          step(world, inputs) {
            for (const seat of [0, 1]) if (inputs[seat]?.[0]?.go) world.at[seat]++;
            if (++world.ticks === 5000) return { winners: [] };
          },
        }),
        bot: { move: () => ({ go: true }) },
      });
      export const pit = defineGame({
        name: "pit",
        rules: tickRules({
          arena: true,
          seats: () => ({ min: 1, max: 4 }),
          input: z.object({ go: z.boolean().default(false) }),
          move: z.literal("jump"),
          setup: () => ({ lives: 0 }),
          shared: (world) => world,
          join: (world) => void world.lives++,
          play: (_world, seat, _move, match) => match.out(seat),
          step() {},
        }),
        bot: { move: (_view, turn) => void turn.command("jump") },
      });`,
    "game.scenes.ts": `
      import { localMatch } from "roomwright/testing";
      import { race } from "./game.ts";
      export function nearlyThere() {
        const match = localMatch(race);
        const { world } = match;
        match.move(0, { add: 1 });
        world.total = 290;
        match.move(1, { add: 2 });
        world.seen.set("b", 2);
        return match;
      }`,
  });
