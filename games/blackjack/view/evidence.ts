import type { Card } from "../rules/cards.ts";
import type { World } from "../rules/table.ts";
import { h } from "roomwright/client";
import { smallCard } from "./phone.ts";

interface DealtShoe {
  cards: readonly Card[];
  /** For each round, where its cards begin and end. */
  rounds: Map<number, [from: number, to: number]>;
  dealt: number;
}

/** Lists every shoe in the order of dealing, round by round, with the cards that never came out. */
export function drawEvidence(parent: HTMLElement, worlds: Iterable<World>): void {
  const shoes: DealtShoe[] = [];
  for (const { shoe, round } of worlds) {
    const seen = (shoes[shoe.number - 1] ??= { cards: [], rounds: new Map(), dealt: 0 });
    Object.assign(seen, { cards: shoe.cards, dealt: shoe.dealt });
    if (shoe.dealt > shoe.discards) seen.rounds.set(round, [shoe.discards, shoe.dealt]);
  }
  const order =
    "Each round goes: a card to each seat, the dealer’s up card, a second card to each seat, " +
    "the hole card, then every card drawn.";
  parent.replaceChildren(h("div", "bj-evidence", h("p", "", order), ...shoes.map(shoeDetails)));
}

function shoeDetails({ cards, rounds, dealt }: DealtShoe, index: number): HTMLElement {
  const title = `Shoe ${index + 1}: ${dealt} of ${cards.length} cards dealt`;
  const details = h("details", "", h("summary", "", title));
  const list = details.appendChild(h("dl", ""));
  function row(name: string, part: readonly Card[]): void {
    list.append(h("dt", "", name), h("dd", "", ...part.map(smallCard)));
  }
  // A long match has a hundred shoes, so each is filled when it is first opened.
  function fill(): void {
    if (list.hasChildNodes()) return;
    for (const [round, [from, to]] of rounds) row(`Round ${round}`, cards.slice(from, to));
    row("Not dealt", cards.slice(dealt));
  }
  details.addEventListener("toggle", fill);
  details.open = index === 0;
  if (details.open) fill();
  return details;
}
