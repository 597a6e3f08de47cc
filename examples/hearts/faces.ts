import { h } from "roomwright/client";
import { RANKS, suit, SUITS } from "./cards.ts";

const SUIT_NAMES = ["clubs", "diamonds", "spades", "hearts"];
const COURT: Record<string, string> = { J: "jack", Q: "queen", K: "king", A: "ace" };
/** After a suit's sign, this keeps a phone from drawing it as an emoji. */
const AS_TEXT = "\uFE0E";

export function spoken(card: number): string {
  const rank = RANKS[card % 13];
  return `${COURT[rank] ?? rank} of ${SUIT_NAMES[suit(card)]}`;
}

export function face(tag: "button" | "div", card: number): HTMLElement {
  const sign = SUITS[suit(card)] + AS_TEXT;
  const className = `card ${SUIT_NAMES[suit(card)]}`;
  const corner = h("span", "", h("b", "", RANKS[card % 13]), h("small", "", sign));
  const role = tag === "div" ? "img" : null;
  return h(tag, { className, role, ariaLabel: spoken(card) }, corner, h("i", "", sign));
}
