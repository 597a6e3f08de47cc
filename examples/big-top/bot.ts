import type { Bot } from "roomwright";
import { CARDS, kindOf, nameOf, type Card, type Name } from "./cards.ts";
import type { rules } from "./rules.ts";

/** Rough habits, which the stock bot's search improves on. */
export const bot: Bot<typeof rules> = {
  weight({ shared: { supply, players }, question }, move, seat) {
    const { action = question?.name, answer } = move as { action?: string; answer?: unknown };
    function worth(name: Name, { cost, coins, fame } = CARDS[name]) {
      if (fame) return fame > 3 || fame + 1 >= supply.Ovation ? cost + 2 : -2;
      if (coins) return coins > 1 ? cost + 0.5 : -0.5;
      return 6 * players[seat].acts < players[seat].cards - 4 ? cost : 1;
    }
    if (action === "play") return kindOf(answer as Card).text!.includes(" act") ? 1e15 : 1e12;
    if (action === "buy" || action === "gain") return 8 ** worth(answer as Name);
    if (!Array.isArray(answer)) return 1;
    const each = (of: (card: Card) => number) => answer.map(of).reduce((a, b) => a * b, 1);
    if (action === "scrap") return each((card) => 8 ** -worth(nameOf(card)));
    if (action === "encore") return each(() => 1000);
    return each((card) => (kindOf(card).fame ? 30 : 0.1 ** (kindOf(card).coins ?? 1.5)));
  },
  paceMs: 900,
};
