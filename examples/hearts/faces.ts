import { h, prefersReducedMotion } from "roomwright/client";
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

/** Moves an element between its own place and the middle of `other`. Resolves when it is there. */
export async function fly(element: HTMLElement, way: "from" | "to", other: DOMRect, delay = 0) {
  if (prefersReducedMotion()) return;
  const own = element.getBoundingClientRect();
  const x = other.x + other.width / 2 - own.x - own.width / 2;
  const y = other.y + other.height / 2 - own.y - own.height / 2;
  const away = { transform: `translate(${x}px, ${y}px) scale(0.6)`, opacity: 0 };
  const home = { transform: "none", opacity: 1 };
  const frames = way === "from" ? [away, { opacity: 1, offset: 0.3 }, home] : [home, away];
  const easing = way === "from" ? "ease-out" : "ease-in";
  const flight = element.animate(frames, { duration: 300, delay, easing, fill: "backwards" });
  await new Promise((resolve) => (flight.onfinish = flight.oncancel = resolve));
}
