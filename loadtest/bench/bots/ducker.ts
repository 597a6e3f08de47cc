import type { View } from "../../../rules/index.ts";

const QUEEN_OF_SPADES = 2 * 13 + 10;
const HEARTS = 3;

const suitOf = (card: number): number => Math.floor(card / 13);
const rankOf = (card: number): number => card % 13;

/** How glad a player is to be rid of a card: the queen, then the spades above her, then high ones. */
function danger(card: number): number {
  if (card === QUEEN_OF_SPADES) return 100;
  if (card > QUEEN_OF_SPADES && suitOf(card) !== HEARTS) return 50 + rankOf(card);
  return rankOf(card) + (suitOf(card) === HEARTS ? 0.5 : 0);
}

/** A Hearts player who passes its worst cards, leads low, ducks tricks and sheds the queen. */
export function ducker(view: View): unknown {
  const { choices, count } = view.question!;
  const worstFirst = (choices as number[]).toSorted((a, b) => danger(b) - danger(a));
  if (count !== undefined) return { answer: worstFirst.slice(0, count as number) };
  const trick = (view.shared as { trick: { card: number }[] }).trick.map(({ card }) => card);
  const safest = worstFirst.at(-1)!;
  if (trick.length === 0) return { answer: safest };
  if (suitOf(safest) !== suitOf(trick[0])) return { answer: worstFirst[0] };
  const top = Math.max(...trick.filter((card) => suitOf(card) === suitOf(trick[0])));
  const under = worstFirst.find((card) => card < top);
  // The last to play, if it must take the trick, takes it with a high card.
  const high = trick.length === 3 ? worstFirst.find((card) => card !== QUEEN_OF_SPADES) : undefined;
  return { answer: under ?? high ?? safest };
}
