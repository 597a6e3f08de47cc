import { piece, playSound, type Page, type ShownMatch, type ShownView } from "roomwright/client";
import { isHeart, suit, SUITS, TWO_OF_CLUBS } from "./cards.ts";
import { face } from "./faces.ts";
import type { rules } from "./rules.ts";

export type Table = ShownView<typeof rules>["shared"] & { hand: number[] };

function whyNot({ trick, hand }: Table, card: number): string {
  if (!trick[0]) {
    return hand.includes(TWO_OF_CLUBS) ? "The two of clubs leads." : "Hearts are not broken yet.";
  }
  const led = suit(trick[0].card);
  if (hand.some((other) => suit(other) === led)) return `You must follow ${SUITS[led]}.`;
  return `${isHeart(card) ? "No hearts" : "No queen of spades"} on the first trick.`;
}

/** The player's own cards. `question` is the one that is open. */
export function drawHand(
  table: Table,
  question: ShownMatch["question"],
  received: number[],
  page: Page,
) {
  const target = question?.name === "play" ? "middle" : undefined;
  return table.hand
    .toSorted((a, b) => a - b)
    .map((card) => {
      const button = face("button", card);
      button.classList.toggle("received", received.includes(card));
      button.onclick = () => {
        if (question?.name === "pass") playSound({ pitch: 590, ms: 45, volume: 0.05 });
        else if (question?.choices?.includes(card) === false) page.toast(whyNot(table, card));
      };
      button.ariaDisabled = "true";
      const choice = question && { answer: card, target };
      return piece(button, { id: card, from: "middle", choice });
    });
}
