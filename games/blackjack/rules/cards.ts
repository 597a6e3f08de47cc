/** `rank·4 + suit`, 0–51. Ranks are A, 2 … K from 0; suits are diamonds, hearts, spades, clubs. */
export type Card = number;

export const DECK_SIZE = 52;
export const BEST_SCORE = 21;

export function rankOf(card: Card): number {
  return card >> 2;
}

export function suitOf(card: Card): number {
  return card & 3;
}

/** An ace counts 1 here. */
export function pointsOf(card: Card): number {
  return Math.min(rankOf(card) + 1, 10);
}

function hardScoreOf(cards: readonly Card[]): number {
  let score = 0;
  for (const card of cards) score += pointsOf(card);
  return score;
}

/** Whether an ace counts 11. */
export function isSoft(cards: readonly Card[]): boolean {
  return hardScoreOf(cards) + 10 <= BEST_SCORE && cards.some((card) => pointsOf(card) === 1);
}

export function scoreOf(cards: readonly Card[]): number {
  return hardScoreOf(cards) + (isSoft(cards) ? 10 : 0);
}

/** An ace and a card worth ten. After a split they are only 21, which the caller must know. */
export function isNatural(cards: readonly Card[]): boolean {
  return cards.length === 2 && scoreOf(cards) === BEST_SCORE;
}

export function isPair(cards: readonly Card[]): boolean {
  return cards.length === 2 && pointsOf(cards[0]) === pointsOf(cards[1]);
}
