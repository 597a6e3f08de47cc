import type { Random } from "roomwright";
import { DECK_SIZE, type Card } from "./cards.ts";

const SHOE_SIZE = 6 * DECK_SIZE;
/** With this many cards out, the next round gets a new shoe. */
const CUT = 234;

export interface Shoe {
  /** Counts the shoes of a match from 1. */
  number: number;
  /** In the order of dealing, those already out included. */
  cards: Card[];
  dealt: number;
  /** How many cards were out before this round. */
  discards: number;
}

export function newShoe(number: number, random: Random): Shoe {
  const cards: Card[] = [];
  for (let index = 0; index < SHOE_SIZE; index++) cards.push(index % DECK_SIZE);
  return { number, cards: random.shuffle(cards), dealt: 0, discards: 0 };
}

export function shoeForNextRound(shoe: Shoe, random: Random): Shoe {
  if (shoe.dealt >= CUT) return newShoe(shoe.number + 1, random);
  shoe.discards = shoe.dealt;
  return shoe;
}

export function draw(shoe: Shoe, random: Random): Card {
  // Seven seats that all split can outlast the cards behind the cut. The discards finish the round.
  if (shoe.dealt === shoe.cards.length) {
    shoe.cards.push(...random.shuffle(shoe.cards.slice(0, shoe.discards)));
  }
  return shoe.cards[shoe.dealt++];
}
