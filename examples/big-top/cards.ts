/** A card is a number, which tells both its kind and which one of that kind it is. */
export type Card = number;
export type Name = keyof typeof KINDS;

export interface Kind {
  cost: number;
  coins?: number;
  fame?: number;
  /** What it does when it is played. Only an act has this. */
  text?: string;
}

const KINDS = {
  Penny: { cost: 0, coins: 1 },
  Florin: { cost: 3, coins: 2 },
  Crown: { cost: 6, coins: 3 },
  Poster: { cost: 2, fame: 1 },
  Parade: { cost: 5, fame: 3 },
  Ovation: { cost: 8, fame: 6 },
  Boo: { cost: 0, fame: -1 },
  Sweeper: { cost: 2, text: "Scrap up to 4 cards" },
  Juggler: { cost: 2, text: "+1 act. Swap any cards" },
  Barker: { cost: 3, text: "+1 card, +2 acts" },
  Seer: { cost: 3, text: "+1 act. Draw 2, discard 1" },
  Rigger: { cost: 3, text: "Take a card worth up to 4" },
  Pawner: { cost: 4, text: "Scrap a Penny for +3 coins" },
  Clown: { cost: 4, text: "+2 coins. Rivals keep 3 cards" },
  Conjurer: { cost: 4, text: "Turn a card into one worth +2" },
  Encore: { cost: 4, text: "Play an act twice" },
  Elephant: { cost: 5, text: "Draw 5, then discard 3" },
  Maestro: { cost: 5, text: "+3 coins, or +2 cards, +1 act" },
  Lion: { cost: 5, text: "+2 cards. Rivals drop 2, or Boo" },
} satisfies Record<string, Kind>;

export const CARDS: Record<Name, Kind> = KINDS;
export const NAMES = Object.keys(CARDS) as Name[];

export const cardOf = (name: Name, serial: number): Card =>
  serial * NAMES.length + NAMES.indexOf(name);
export const nameOf = (card: Card) => NAMES[card % NAMES.length];
export const kindOf = (card: Card) => CARDS[nameOf(card)];
export const isAct = (card: Card) => kindOf(card).text !== undefined;

export function total(cards: Card[], what: "coins" | "fame") {
  return cards.reduce((sum, card) => sum + (kindOf(card)[what] ?? 0), 0);
}
