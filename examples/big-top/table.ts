import type { Random, Seat } from "roomwright";
import { cardOf, CARDS, NAMES, total, type Card, type Name } from "./cards.ts";

export type Player = { deck: Card[]; hand: Card[]; discard: Card[] };
export type World = ReturnType<typeof newTable>;

export const HAND = 5;

function pileOf(name: Name, seats: number) {
  if (name === "Boo") return 10 * (seats - 1);
  if (CARDS[name].fame) return seats > 2 ? 12 : 8;
  return CARDS[name].coins ? 40 : 10;
}

export function newTable(seats: readonly Seat[], random: Random) {
  const players = seats.map((seat): Player => {
    const cards = Array.from({ length: 10 }, (_, i) =>
      cardOf(i < 7 ? "Penny" : "Poster", 10 * seat + i),
    );
    const deck = random.shuffle(cards);
    return { hand: deck.splice(0, HAND), deck, discard: [] };
  });
  const piles = NAMES.map((name) => [name, pileOf(name, seats.length)]);
  const supply = Object.fromEntries(piles) as Record<Name, number>;
  // The ring holds what has been played and taken in this turn.
  const turn = { seat: 0, ring: [] as Card[], acts: 1, coins: 0 };
  return { players, supply, made: 10 * seats.length, turns: 0, ...turn };
}

export function cardsOf({ players, ring, seat: playing }: World, seat: Seat) {
  const { deck, hand, discard } = players[seat];
  return deck.concat(hand, discard, seat === playing ? ring : []);
}

/** What the seat whose turn it is can spend. */
export const purseOf = ({ coins, players, seat }: World) =>
  coins + total(players[seat].hand, "coins");

export function onSale({ supply }: World, most: number) {
  return NAMES.filter((name) => supply[name] > 0 && CARDS[name].cost <= most && name !== "Boo");
}

export function move(cards: Card[], from: Card[], to: Card[]) {
  for (const card of cards) to.push(...from.splice(from.indexOf(card), 1));
}

export function draw({ deck, hand, discard }: Player, count: number, random: Random) {
  if (deck.length < count) deck.push(...random.shuffle(discard.splice(0)));
  hand.push(...deck.splice(0, count));
}

export function take(world: World, name: Name, to: Card[]) {
  if (world.supply[name] === 0) return;
  world.supply[name]--;
  to.push(cardOf(name, world.made++));
}
