import { h, playSound, type Page, type ShownMatch } from "roomwright/client";
import type { Beat } from "./beats.ts";
import { DECK, isHeart, suit, SUITS, TWO_OF_CLUBS } from "./cards.ts";
import { face, spoken } from "./faces.ts";
import type { rules } from "./rules.ts";

/** The player's own cards, and the button that passes three of them. */
export function createHand(match: ShownMatch<typeof rules>, page: Page) {
  const cards = DECK.map((card) => face("button", card));
  const element = h("div", { className: "hand", role: "group", ariaLabel: "Your hand" });
  const passButton = h("button", "button");
  let beat: Beat;
  let isPresent = false;
  let picked: number[] = [];
  let received: number[] = [];

  const asked = () => (isPresent && match.live ? match.question : undefined);

  async function answer(given: number | number[]) {
    const refusal = await match.move({ answer: given });
    if (refusal) page.toast(refusal);
  }

  function whyNot(card: number): string {
    const { trick, hand } = beat.table;
    if (!trick[0]) {
      return hand.includes(TWO_OF_CLUBS) ? "The two of clubs leads." : "Hearts are not broken yet.";
    }
    const led = suit(trick[0].card);
    if (hand.some((other) => suit(other) === led)) return `You must follow ${SUITS[led]}.`;
    return `${isHeart(card) ? "No hearts" : "No queen of spades"} on the first trick.`;
  }

  function press(card: number) {
    const question = asked();
    if (!question) return;
    if (question.name === "play") {
      if (question.choices!.includes(card)) void answer(card);
      else page.toast(whyNot(card));
      return;
    }
    const others = picked.filter((other) => other !== card);
    picked = picked.includes(card) ? others : [...others, card].slice(-3);
    playSound({ pitch: 520 + 70 * picked.length, ms: 45, volume: 0.05 });
    draw();
  }

  function draw() {
    const question = asked();
    const hand = beat.table.hand.toSorted((a, b) => a - b);
    for (const [card, button] of cards.entries()) if (!hand.includes(card)) button.remove();
    // A card that stays where it is keeps the keyboard's focus.
    hand.forEach((card, place) => {
      const [button, there] = [cards[card], element.children[place] ?? null];
      if (there !== button) element.insertBefore(button, there);
      const isLegal = question?.choices!.includes(card) ?? false;
      button.ariaDisabled = String(!isLegal);
      button.ariaPressed = question?.name === "pass" ? String(picked.includes(card)) : null;
      button.classList.toggle("barred", question !== undefined && !isLegal);
      button.classList.toggle("raised", picked.includes(card) || received.includes(card));
    });
    passButton.hidden = question?.name !== "pass";
    passButton.disabled = picked.length < 3;
    passButton.textContent = picked.length < 3 ? `Pick ${3 - picked.length} more` : "Pass them";
  }

  cards.forEach((button, card) => (button.onclick = () => press(card)));
  passButton.onclick = () => void answer(picked);

  return {
    element,
    passButton,
    cards,
    /** With `present`, the table has caught up, and the open question is about what it shows. */
    show(next: Beat, present: boolean) {
      if (next !== beat) {
        const { kind, table } = next;
        const isNew = (card: number) => !beat.table.hand.includes(card);
        if (kind === "pass") received = table.hand.filter(isNew);
        else if (kind !== "card" || table.hand.length < 13) received = [];
        if (kind === "pass") page.announce(`You get the ${received.map(spoken).join(", ")}.`);
        picked = [];
      }
      [beat, isPresent] = [next, present];
      draw();
    },
  };
}
