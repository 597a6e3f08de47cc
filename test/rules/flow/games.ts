import { defineGame, flowRules, z, type Flow, type FlowMatch } from "../../../rooms/index.ts";

/** Rules around one `round`, whose world is a list of notes. */
export function around(round: (world: { notes: any[] }, match: FlowMatch) => any, more = {}) {
  const base = { seats: 3, setup: () => ({ notes: [] as any[] }), shared: (world) => world };
  return { rules: flowRules({ ...base, round, ...more }) };
}

function* veto(match: FlowMatch, bidder: number): Flow<boolean> {
  const others = match.seats.filter((seat) => seat !== bidder);
  const first = yield* match.askFirst(others, "veto", {
    choices: () => ["no"],
    ms: 60_000,
    secret: false,
  });
  return first !== undefined && !(yield* veto(match, first.seat));
}

/** Every kind of question: sealed bids, a veto that can be vetoed, a pick, a free answer, a pause. */
export const auction = defineGame({
  name: "auction",
  rules: flowRules({
    seats: 3,
    setup: () => ({ coins: [0, 0, 0], mottoes: [] as string[], rounds: 0 }),
    shared: (world) => world,
    standIn: "easy",
    *round(world, match) {
      const prize = 1 + match.random.int(6);
      const bids = yield* match.askEach(match.seats, "bid", {
        title: "Your bid",
        choices: () => [1, 2, 3],
        label: (bid) => `${bid} coins`,
        ms: 60_000,
      });
      const best = match.seats.reduce((a, b) => (bids[b] > bids[a] ? b : a));
      match.log(`${best} bids most`);
      if (!(yield* veto(match, best))) world.coins[best] += prize;
      const taxed = yield* match.ask(best, "tax", { choices: () => match.seats, count: 2 });
      for (const seat of taxed) world.coins[seat]--;
      const motto = { shape: z.string().min(1).max(20), otherwise: () => "Hm" };
      world.mottoes.push(yield* match.ask(best, "motto", motto));
      yield* match.pause(10);
      if (++world.rounds === 3) return { winners: [best] };
    },
  }),
});
