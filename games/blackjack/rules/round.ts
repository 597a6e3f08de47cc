import type { Match, Seat } from "roomwright";
import { BEST_SCORE, isNatural, pointsOf, scoreOf, type Card } from "./cards.ts";
import { insuranceCost } from "./moves.ts";
import { draw, shoeForNextRound } from "./shoe.ts";
import { openHand, type Hand, type Move, type Player, type World } from "./table.ts";

const DEALER_STANDS_ON = 17;
const NATURAL_PAYS = 3 / 2;
const INSURANCE_PAYS = 2;

/** What a round needs of its match. It shows each card by itself, so that screens can deal it. */
export type Dealer = Pick<Match, "random" | "show">;

export function clearTable(world: World, match: Dealer): void {
  world.round++;
  world.stage = world.rules === "party" ? "playing" : "betting";
  world.shoe = shoeForNextRound(world.shoe, match.random);
  world.dealer = [];
  for (const player of world.players) {
    player.hands = [];
    player.insurance = player.gain = 0;
  }
  match.show("clear");
}

/** A card to each seat, the dealer's up card, a second to each seat, the hole card. */
export function deal(world: World, seats: readonly Seat[], match: Dealer): void {
  world.stage = "playing";
  const hands = seats.map((seat) => stake(world.players[seat], world.bets[seat], []));
  world.bets.fill(0);
  world.dealtIn &&= [...new Set([...world.dealtIn, ...seats])];
  for (const hand of hands) hit(world, hand, match, "deal");
  world.dealer.push(draw(world.shoe, match.random));
  match.show("deal");
  for (const hand of hands) hit(world, hand, match, "deal");
  world.hole = draw(world.shoe, match.random);
  match.show("deal");
}

export function playMove(world: World, seat: Seat, move: Move, match: Dealer): void {
  const player = world.players[seat];
  const hand = openHand(player)!;
  switch (move.action) {
    case "bet":
      world.bets[seat] = move.amount;
      break;
    case "insure":
      player.insurance = insuranceCost(player);
      player.chips -= player.insurance;
      break;
    case "decline":
      break;
    case "hit":
      hit(world, hand, match);
      break;
    case "stand":
      hand.done = true;
      break;
    case "double":
      player.chips -= hand.bet;
      hand.bet *= 2;
      hit(world, hand, match);
      hand.done = true;
      break;
    case "split": {
      const other = stake(player, hand.bet, hand.cards.splice(1), player.hands.indexOf(hand) + 1);
      hand.score = other.score = scoreOf(hand.cards);
      for (const half of [hand, other]) {
        hit(world, half, match);
        if (pointsOf(half.cards[0]) === 1) half.done = true;
      }
    }
  }
}

export function dealerHasNatural({ dealer, hole }: World): boolean {
  return hole !== null && isNatural([dealer[0], hole]);
}

/** Turns the hole card, plays the dealer's hand if any result hangs on it, and pays. */
export function settle(world: World, match: Dealer): void {
  if (world.hole !== null) {
    playDealer(world, world.hole, match);
    for (const player of world.players) pay(world, player);
  }
  world.stage = "settled";
}

function playDealer(world: World, hole: Card, match: Dealer): void {
  const { dealer, players } = world;
  dealer.push(hole);
  world.hole = null;
  match.show("dealer");

  const contested = players.some(
    (player) =>
      !player.left &&
      !hasPaidNatural(world, player) &&
      player.hands.some(({ score }) => score <= BEST_SCORE),
  );
  while (contested && scoreOf(dealer) < DEALER_STANDS_ON) {
    dealer.push(draw(world.shoe, match.random));
    match.show("dealer");
  }
}

function stake(player: Player, bet: number, cards: Card[], index = 0): Hand {
  const hand: Hand = { cards, score: 0, bet, done: false, result: "" };
  player.chips -= bet;
  player.hands.splice(index, 0, hand);
  return hand;
}

function hit(world: World, hand: Hand, match: Dealer, label = "hit"): void {
  hand.cards.push(draw(world.shoe, match.random));
  hand.score = scoreOf(hand.cards);
  hand.done = hand.score >= BEST_SCORE;
  match.show(label);
}

function hasPaidNatural({ rules }: World, { hands }: Player): boolean {
  return rules === "casino" && hands.length === 1 && isNatural(hands[0].cards);
}

function resultOf(world: World, player: Player, { score }: Hand): Hand["result"] {
  if (player.left || score > BEST_SCORE) return "lose";
  if (hasPaidNatural(world, player)) return isNatural(world.dealer) ? "push" : "win";
  const dealerScore = scoreOf(world.dealer);
  if (dealerScore > BEST_SCORE || score > dealerScore) return "win";
  if (score < dealerScore) return "lose";
  return world.rules === "party" ? "win" : "push";
}

function pay(world: World, player: Player): void {
  let staked = player.insurance;
  let gain = 0;
  if (isNatural(world.dealer) && !player.left) gain += player.insurance * INSURANCE_PAYS;
  else gain -= player.insurance;
  for (const hand of player.hands) {
    hand.done = true;
    hand.result = resultOf(world, player, hand);
    staked += hand.bet;
    if (hand.result === "lose") gain -= hand.bet;
    if (hand.result === "win")
      gain += hand.bet * (hasPaidNatural(world, player) ? NATURAL_PAYS : 1);
  }
  player.gain = gain;
  player.chips += staked + gain;
  world.house -= gain;
  if (world.rules === "party" ? player.hands[0]?.result === "win" : gain > 0) player.wins++;
}
