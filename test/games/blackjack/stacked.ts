import { blackjack } from "../../../games/blackjack/game.ts";

/** "As Td 9" is the ace of spades, the ten of diamonds and a nine, of clubs unless it says. */
export function cards(text) {
  return text
    .split(/\s+/)
    .filter(Boolean)
    .map(([rank, suit = "c"]) => 4 * "A23456789TJQK".indexOf(rank) + "dhsc".indexOf(suit));
}

/** Blackjack whose first shoe begins with the given cards, and goes on as it was shuffled. */
export function stacked(top, name = blackjack.name, rules = blackjack.rules) {
  function setup(options, match) {
    const world = rules.setup(options, match);
    world.shoe.cards.splice(0, cards(top).length, ...cards(top));
    return world;
  }
  return { ...blackjack, name, rules: { ...rules, setup } };
}
