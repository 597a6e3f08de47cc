// High bid: everyone has the same cards, and bids one in secret for each prize.
import { defineGame, flowRules, z } from "roomwright";

const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

export const rules = flowRules({
  options: z.object({ cards: z.int().min(3).max(13).default(7).meta({ title: "Cards" }) }),
  seats: () => ({ min: 2, max: 5 }),
  bestScore: "highest",

  // The world stays on the server. It is plain data, which the rules change in place.
  setup: ({ cards }, { seats, random }) => ({
    prizes: random.shuffle(upTo(cards)),
    hands: seats.map(() => upTo(cards)),
    scores: seats.map(() => 0),
  }),

  // What everyone may know: the prize on top, but not those beneath it.
  shared: ({ prizes, hands, scores }) => ({ prize: prizes[0] ?? 0, hands, scores }),

  // Redraws what nobody may know, so that bots can search and `check` can look for leaks.
  scramble(world, _seat, random) {
    world.prizes = [...world.prizes.slice(0, 1), ...random.shuffle(world.prizes.slice(1))];
  },

  // The rule book. It is called again and again, until it returns who has won.
  *round(world, match) {
    const bids = yield* match.askEach(match.seats, "bid", {
      title: `Your bid for the ${world.prizes[0]}`,
      choices: (seat) => world.hands[seat],
      ms: 30_000,
    });
    const { hands, scores } = world;
    for (const seat of match.seats) hands[seat] = hands[seat].filter((card) => card !== bids[seat]);

    const highest = Math.max(...Object.values(bids));
    const bidders = match.seats.filter((seat) => bids[seat] === highest);
    const prize = world.prizes.shift()!;
    if (bidders.length > 1) {
      match.log(`A tie at ${highest}, so nobody gets the ${prize}.`);
    } else {
      scores[bidders[0]] += prize;
      match.log(`${match.name(bidders[0])} takes the ${prize} with a bid of ${highest}.`);
    }

    if (world.prizes.length > 0) return;
    const best = Math.max(...scores);
    const winners = match.seats.filter((seat) => scores[seat] === best);
    return { winners, scores, reason: "most points" };
  },
});

export const game = defineGame({
  name: "my-game",
  title: "My game",
  description: "Outbid the others, but only just.",
  help: [
    "For each prize, everyone bids one card in secret. The highest bid takes it; on a tie, nobody does.",
    "Each card can be bid once. The most points win.",
  ],
  rules,
  bySeat: ["shared.hands", "shared.scores"],
  // Without this line, a generic view shows the state and asks the questions.
  view: () => import("./view.ts"),
});
