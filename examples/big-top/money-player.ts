import type { MoveOf, ViewOf } from "roomwright";
import { kindOf, type Card, type Name } from "./cards.ts";
import type { rules } from "./rules.ts";

/** A yardstick for the bot: it buys only money and fame, and turns to small fame near the end. */
export function moneyMove({
  shared,
  question,
  actions,
}: ViewOf<typeof rules>): MoveOf<typeof rules> {
  if (question?.name === "option") return { answer: "Take a Boo" };
  if (question) {
    const coins = (card: Card) => kindOf(card).coins ?? 0;
    const poorest = (question.choices as Card[]).toSorted((a, b) => coins(a) - coins(b));
    return { answer: poorest.slice(0, question.count as number) };
  }
  const left = shared.supply.Ovation;
  const wishes: (Name | false)[] = [
    "Ovation",
    left <= 4 && "Parade",
    left <= 2 && "Poster",
    "Crown",
    "Florin",
  ];
  const onSale = actions!.find(({ name }) => name === "buy")?.choices ?? [];
  const answer = wishes.find((name) => onSale.includes(name));
  return answer ? { action: "buy", answer } : { action: "pass" };
}
