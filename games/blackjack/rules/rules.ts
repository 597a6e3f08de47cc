import { turnRules, z, type Match, type Outcome, type Seat, type Wait } from "roomwright";
import { pointsOf, scoreOf } from "./cards.ts";
import { highestBet, insuranceCost, legalMoves, MIN_BET, whyNot } from "./moves.ts";
import { outcomeOf } from "./outcome.ts";
import { clearTable, deal, dealerHasNatural, playMove, settle } from "./round.ts";
import { newShoe } from "./shoe.ts";
import { openHand, seatToPlay, STARTING_CHIPS } from "./table.ts";
import type { Move, Own, Shared, World } from "./table.ts";

export const MAX_PLAYERS = 7;
export const DECISION_MS = 20_000;
const PAUSE_MS = 3_000;

const options = z.object({
  rules: z.enum(["party", "casino"]).default("party").meta({
    title: "Rules",
    description:
      "Party: hit or stay, and a tie wins. Casino: chips, doubles, splits and insurance.",
  }),
  rounds: z.int().min(1).max(1_000).default(10).meta({ title: "Rounds" }),
});

const move: z.ZodType<Move> = z.discriminatedUnion(
  "action",
  [
    z.object({ action: z.enum(["hit", "stand", "double", "split", "insure", "decline"]) }),
    z.object({ action: z.literal("bet"), amount: z.number("give a number of chips") }),
  ],
  "choose hit, stand, double, split, insure, decline or bet",
);

export const rules = turnRules({
  version: 2,
  options,
  move,
  seats: () => ({ min: 1, max: MAX_PLAYERS }),

  setup: (given, { random }): World => ({
    rules: given.rules,
    rounds: given.rounds,
    round: 0,
    stage: "settled",
    shoe: newShoe(1, random),
    dealer: [],
    hole: null,
    players: [],
    bets: [],
    house: 0,
    dealtIn: [],
    leavers: [],
  }),

  join(world, seat) {
    world.bets[seat] = 0;
    world.players[seat] = {
      hands: [],
      chips: world.rules === "casino" ? STARTING_CHIPS : 0,
      wins: 0,
      insurance: 0,
      gain: 0,
      firstRound: world.round + 1,
      left: false,
    };
  },

  leave(world, seat) {
    world.bets[seat] = 0;
    world.players[seat].left = true;
    world.leavers?.push(seat);
    for (const hand of world.players[seat].hands) hand.done = true;
  },

  shared: (world): Shared => ({
    rules: world.rules,
    rounds: world.rounds,
    round: world.round,
    stage: world.stage,
    shoe: world.shoe.number,
    cardsLeft: world.shoe.cards.length - world.shoe.dealt,
    dealer: { cards: world.dealer, score: scoreOf(world.dealer), hole: world.hole !== null },
    players: world.players,
  }),

  own: (world, seat): Own => ({ bet: world.bets[seat] }),

  // A player who is all in has no chips either, but still has a hand.
  done: ({ rules, stage, players }, seat) =>
    rules === "casino" &&
    players[seat].chips < MIN_BET &&
    (stage === "settled" || players[seat].hands.length === 0),

  finish(world, match) {
    // Every hand still in play stays as it is.
    settle(world, match);
    return outcomeOf(world, match.seats);
  },

  scramble(world, seat, random) {
    const { shoe, hole } = world;
    const unseen = shoe.cards.splice(shoe.dealt);
    if (hole !== null) unseen.push(hole);
    random.shuffle(unseen);
    if (hole !== null) world.hole = unseen.pop()!;
    shoe.cards.push(...unseen);
    world.bets = world.bets.map((bet, other) =>
      bet === 0 || other === seat ? bet : MIN_BET + random.int(highestBet(world.players[other])),
    );
  },

  moves: ({ shared }, seat) => legalMoves(shared, seat),
  refuse: ({ shared }, seat, given) => whyNot(shared, seat, given),
  unlisted: ({ action }) => action === "bet",
  bestScore: "highest",
  play: playMove,

  // A seat that lets the time pass sits the round out, declines insurance, or stands.
  timeout(world, seat) {
    if (world.stage === "playing") openHand(world.players[seat])!.done = true;
  },

  next(world, match) {
    switch (world.stage) {
      case "settled":
        return ending(world, match) ?? beginRound(world, match);
      case "betting":
        return closeBets(world, match);
      case "insurance":
        return peek(world, match);
      case "playing":
        return nextHand(world, match);
    }
  },
});

export type Blackjack = typeof rules;

function ableToPlay(world: World, { seats }: Match): Seat[] {
  return seats.filter((seat) => world.rules === "party" || world.players[seat].chips >= MIN_BET);
}

function beginRound(world: World, match: Match): Wait | Outcome {
  clearTable(world, match);
  if (world.rules === "party") {
    deal(world, match.seats, match);
    return nextHand(world, match);
  }
  return { wait: ableToPlay(world, match), ms: DECISION_MS };
}

function closeBets(world: World, match: Match): Wait | Outcome {
  const { players, bets, dealer } = world;
  const bettors = match.seats.filter((seat) => bets[seat] > 0);
  if (bettors.length === 0) return endRound(world, match);
  deal(world, bettors, match);

  // The offer depends on the up card alone, so neither it nor its length hints at the hole card.
  if (pointsOf(dealer[0]) !== 1) return peek(world, match);
  const offered = bettors.filter((seat) => players[seat].chips >= insuranceCost(players[seat]));
  if (offered.length === 0) return peek(world, match);
  world.stage = "insurance";
  return { wait: offered, ms: DECISION_MS };
}

function peek(world: World, match: Match): Wait | Outcome {
  return dealerHasNatural(world) ? endRound(world, match) : nextHand(world, match);
}

function nextHand(world: World, match: Match): Wait | Outcome {
  const seat = seatToPlay(world.players);
  if (seat === undefined) return endRound(world, match);
  world.stage = "playing";
  return { wait: [seat], ms: DECISION_MS };
}

function endRound(world: World, match: Match): Wait | Outcome {
  settle(world, match);
  return ending(world, match) ?? { wait: [], ms: PAUSE_MS };
}

function ending(world: World, match: Match): Outcome | undefined {
  const goesOn = world.round < world.rounds && ableToPlay(world, match).length > 0;
  return goesOn ? undefined : outcomeOf(world, match.seats);
}
