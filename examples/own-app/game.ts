import { defineGame, turnRules, z } from "roomwright";

/** For bots, and for `roomwright check`: neither has seat data. */
const STARTER_DECK = [1, 2, 3];

const rules = turnRules({
  seats: 2,
  move: z.object({ card: z.int() }),
  setup: (_options, match) => ({
    hands: match.seats.map((seat) => {
      const data = match.seatData(seat) as { deck: number[] } | undefined;
      return match.random.shuffle([...(data?.deck ?? STARTER_DECK)]).slice(0, 3);
    }),
    led: null as number | null,
    tricks: [0, 0],
    turn: 0,
  }),
  shared: ({ led, tricks }) => ({ led, tricks }),
  own: ({ hands }, seat) => ({ hand: hands[seat] }),
  moves: ({ own }) => [...new Set(own.hand)].map((card) => ({ card })),
  play(world, seat, { card }, match) {
    world.hands[seat].splice(world.hands[seat].indexOf(card), 1);
    const { led } = world;
    world.led = led === null ? card : null;
    // The higher card takes the trick and leads. A tie goes to the leader.
    world.turn = led !== null && card > led ? seat : match.after(seat);
    if (led !== null) world.tricks[world.turn]++;
  },
  next({ hands, tricks, turn }) {
    if (hands[turn].length > 0) return { wait: [turn], ms: 24 * 3_600_000 };
    return { winners: [tricks[0] > tricks[1] ? 0 : 1], reason: "most tricks" };
  },
});

/** Three tricks, played with cards from each player's own deck. */
export const duel = defineGame({ name: "duel", rules });
