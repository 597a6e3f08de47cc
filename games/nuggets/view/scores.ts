import type { Seat } from "roomwright";
import { TOTAL_NUGGETS } from "../rules/rules.ts";
import { letterOf } from "../rules/world.ts";
import { h, seatColor, type ShownMatch } from "roomwright/client";

/** The live scores, richest first, and a bar of how all the gold is divided. */
export class Scores {
  readonly list = h("ol", "nuggets-scores");
  readonly bar = h("div", "nuggets-shares");
  /** With this, each score is a button that calls it. */
  follow: ((seat: Seat) => void) | undefined;
  #shown = "";

  constructor() {
    this.list.ariaLabel = "Scores";
    // It scrolls when there are many players.
    this.list.tabIndex = 0;
  }

  show(seats: ShownMatch["seats"], purses: readonly number[], marked: Seat | undefined): void {
    const rows = purses
      .map((purse, seat) => ({
        seat,
        purse,
        name: seats[seat]?.name ?? "",
        out: !!seats[seat]?.out,
      }))
      .sort((a, b) => b.purse - a.purse);
    const shown = JSON.stringify([rows, marked, !this.follow]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#showShares(purses);
    const focused = this.list.querySelector<HTMLElement>(":focus")?.dataset.seat;
    this.list.replaceChildren();
    for (const { seat, purse, name, out } of rows) {
      const letter = h("span", "nuggets-letter", letterOf(seat));
      letter.style.background = seatColor(seat);
      const label = h("bdi", "", name, out ? " (left)" : "");
      const score = h(
        this.follow ? "button" : "span",
        "nuggets-score",
        letter,
        label,
        h("b", "", String(purse)),
      );
      score.classList.toggle("marked", seat === marked);
      score.title = name;
      score.dataset.seat = String(seat);
      if (this.follow) {
        Object.assign(score, { title: `Follow ${name}`, ariaPressed: String(seat === marked) });
        score.addEventListener("click", () => this.follow?.(seat));
      }
      this.list.append(h("li", "", score));
      if (focused === String(seat)) score.focus();
    }
  }

  #showShares(purses: readonly number[]): void {
    const { children } = this.bar;
    for (let seat = 0; seat < Math.max(purses.length, children.length); seat++) {
      const share = (children[seat] ?? this.bar.appendChild(h("i", ""))) as HTMLElement;
      share.style.background = seatColor(seat);
      share.style.width = `${(100 * (purses[seat] ?? 0)) / TOTAL_NUGGETS}%`;
    }
  }
}
