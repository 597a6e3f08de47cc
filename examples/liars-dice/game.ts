import { defineGame, schema, t, turnRules, z } from "roomwright";
import type { Bot, Match, Random, Seat } from "roomwright";

export interface Bid {
  count: number;
  face: number;
}

export interface World {
  hands: number[][];
  turn: Seat;
  bid?: Bid & { seat: Seat };
  /** The last round's dice, once a call has shown them. */
  shown?: { bid: Bid; found: number; loser: Seat; hands: { dice: number[] }[] };
  pausing?: boolean;
}

const FACES = [1, 2, 3, 4, 5, 6];
/** Every bid that six players with six dice can make, lowest first. */
const BIDS = Array.from({ length: 36 }, (_, index) =>
  FACES.map((face) => ({ type: "bid" as const, count: index + 1, face })),
).flat();
const TURN_MS = 45_000;
const SHOW_MS = 5000;

const roll = (count: number, random: Random) =>
  new Array(count).fill(0).map(() => random.pick(FACES));
const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);
const placeOf = ({ count, face }: Bid) => FACES.length * (count - 1) + face - 1;

function raise(world: World, seat: Seat, bid: Bid, match: Match) {
  world.bid = { ...bid, seat };
  world.turn = match.after(seat);
}

function call(world: World, caller: Seat, match: Match) {
  const { seat: bidder, ...bid } = world.bid!;
  const found = world.hands.flat().filter((die) => die === bid.face).length;
  const loser = found >= bid.count ? caller : bidder;
  world.shown = { bid, found, loser, hands: world.hands.map((dice) => ({ dice: [...dice] })) };
  world.bid = undefined;
  world.hands[loser].pop();
  if (world.hands[loser].length === 0) match.out(loser);
  world.turn = loser;
}

export const rules = turnRules({
  options: z.object({ dice: z.int().min(1).max(6).default(5).meta({ title: "Dice each" }) }),
  seats: () => ({ min: 2, max: 6 }),
  move: z.discriminatedUnion("type", [
    z.object({ type: z.literal("bid"), count: z.int(), face: z.int() }),
    z.object({ type: z.literal("call") }),
  ]),

  setup: ({ dice }, { seats, random }): World => ({
    hands: seats.map(() => roll(dice, random)),
    turn: 0,
  }),

  shared: ({ hands, bid, shown }) => ({ counts: hands.map((hand) => hand.length), bid, shown }),
  own: ({ hands }, seat) => ({ dice: hands[seat] }),
  scramble(world, seat, random) {
    world.hands = world.hands.map((hand, owner) =>
      owner === seat ? hand : roll(hand.length, random),
    );
  },
  standing: ({ hands }, seat) => 2 * hands[seat].length - total(hands.map((hand) => hand.length)),

  moves({ shared: { counts, bid } }) {
    const raises = BIDS.slice(bid ? placeOf(bid) + 1 : 0, FACES.length * total(counts));
    return bid ? [{ type: "call" }, ...raises] : raises;
  },

  play(world, seat, move, match) {
    if (move.type === "call") call(world, seat, match);
    else raise(world, seat, { count: move.count, face: move.face }, match);
  },

  timeout(world, seat, match) {
    if (world.bid) call(world, seat, match);
    else raise(world, seat, { count: 1, face: 1 }, match);
  },

  leave(world, seat, match) {
    world.hands[seat] = [];
    // The bid counted on dice that are gone.
    world.bid = undefined;
    if (world.turn === seat) world.turn = match.after(seat);
  },

  next(world, match) {
    // The dice stay on show for a pause, and then all roll again.
    world.pausing = world.shown !== undefined && !world.pausing;
    if (world.pausing) return { wait: [], ms: SHOW_MS };
    if (world.shown) world.hands = world.hands.map((hand) => roll(hand.length, match.random));
    world.shown = undefined;
    return { wait: [world.turn], ms: TURN_MS };
  },
});

/** Believes its own dice and a sixth of the rest, and strays from that on the easier levels. */
const bot: Bot<typeof rules> = {
  move(view, { seat, level, random }) {
    const { shared, own } = view;
    const doubt = { easy: 3, medium: 1.5, hard: 0.5 }[level];
    const unseen = total(shared.counts) - own.dice.length;
    const margin = ({ count, face }: Bid) =>
      own.dice.filter((die) => die === face).length + unseen / 6 - count;
    const rated = rules.moves!(view, seat).map((move) => ({
      move,
      worth:
        (move.type === "bid" ? margin(move) : -1 - margin(shared.bid!)) + doubt * random.float(),
    }));
    return rated.reduce((best, each) => (each.worth > best.worth ? each : best)).move;
  },
  paceMs: 1200,
};

const Shared = schema({
  counts: t.array("uint8"),
  bid: t.ref(schema({ count: t.uint8(), face: t.uint8(), seat: t.uint8() })),
  shown: t.ref(
    schema({
      bid: t.ref(schema({ count: t.uint8(), face: t.uint8() })),
      found: t.uint8(),
      loser: t.uint8(),
      hands: t.array(schema({ dice: t.array("uint8") })),
    }),
  ),
});

export const liarsDice = defineGame({
  name: "liars-dice",
  title: "Liar's Dice",
  description: "Bid on dice that you cannot see, or call the last bid a lie.",
  help: [
    "A bid claims that at least so many of all the dice show one face.",
    "Bid more dice, or as many of a higher face. Or call: then all the dice are shown.",
    "Whoever was wrong loses a die and starts the next round. The last with dice wins.",
  ],
  rules,
  pace: "live",
  schema: { shared: Shared, own: schema({ dice: t.array("uint8") }) },
  bot,
  bots: 2,
  view: () => import("./view.ts"),
});
