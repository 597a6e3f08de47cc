import type { Random, Seat } from "roomwright";

export type Play = { seat: Seat; card: number };

/** A card is a number from 0 to 51: the thirteen of each suit in turn, from the two to the ace. */
export const SUITS = ["♣", "♦", "♠", "♥"];
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
export const [TWO_OF_CLUBS, QUEEN_OF_SPADES] = [0, 36];
export const DECK = Array.from({ length: 52 }, (_, card) => card);

export const suit = (card: number) => Math.floor(card / 13);
export const isHeart = (card: number) => suit(card) === 3;
export const points = (card: number) => (card === QUEEN_OF_SPADES ? 13 : isHeart(card) ? 1 : 0);
export const nameOf = (card: number) => RANKS[card % 13] + SUITS[suit(card)];

/** The play that takes the trick so far. */
export function bestOf(trick: Play[]): Play | undefined {
  const followed = trick.filter(({ card }) => suit(card) === suit(trick[0].card));
  return followed.sort((a, b) => b.card - a.card)[0];
}

/** With no generator, the hands are empty. */
export function newDeal(random?: Random) {
  const deck = random?.shuffle([...DECK]) ?? [];
  const hands = [0, 1, 2, 3].map((seat) => deck.slice(13 * seat, 13 * seat + 13));
  return {
    hands,
    taken: [0, 0, 0, 0],
    trick: [] as Play[],
    lastTrick: [] as Play[],
    broken: false,
  };
}

/** The cards that fit or, if none does, all. */
export function prefer(cards: number[], fits: (card: number) => boolean) {
  return cards.some(fits) ? cards.filter(fits) : cards;
}

export function move(cards: number[], from: number[], to: number[]) {
  for (const card of cards) to.push(...from.splice(from.indexOf(card), 1));
}

/** Shuffles the cards of all hands but one among those hands. */
export function redeal(hands: number[][], kept: Seat | undefined, random: Random) {
  const others = hands.filter((_, seat) => seat !== kept);
  const cards = random.shuffle(([] as number[]).concat(...others));
  for (const hand of others) hand.splice(0, hand.length, ...cards.splice(0, hand.length));
}
