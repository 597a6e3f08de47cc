// Offers, and the panel in which a player makes one.
import { h, piece, seatName, type ShownMatch } from "roomwright/client";
import {
  canPay,
  FLOWERS,
  grainsOf,
  inWords,
  opposite,
  type Meadow,
  type Pollen,
} from "./meadow.ts";
import { SIGNS } from "./picture.ts";
import type { rules } from "./rules.ts";

type Match = ShownMatch<typeof rules>;

export const grain = (flower: number) =>
  h(
    "i",
    { className: `grain ${FLOWERS[flower]}`, role: "img", ariaLabel: FLOWERS[flower] },
    SIGNS[flower],
  );

/** The grains that the terms bring. */
export const grains = (terms: Pollen) =>
  grainsOf(terms.map((count) => Math.max(0, count))).map(grain);

export const button = (text: string, action: string, answer?: unknown) =>
  piece(h("button", "button", text), { choice: { action, answer } });

export function offersIn({ offers, seat: playing }: Meadow, match: Match) {
  return offers.flatMap(({ seat, terms, declined }) => {
    const isMine = seat === match.seat;
    const isForMe = [seat, match.seat].includes(playing) && !declined.includes(match.seat!);
    const hand = match.view?.own?.hand;
    if (!isMine && !(isForMe && (!hand || canPay(hand, opposite(terms))))) return [];
    const who = h("bdi", "", isMine ? "You give" : `${seatName(match, seat, 10)} gives`);
    const deal = h("p", "", who, ...grains(opposite(terms)), "for", ...grains(terms));
    const refusals = declined.map((other) => seatName(match, other, 8)).join(", ");
    if (isMine && refusals) deal.append(h("small", "", `No from ${refusals}`));
    const answers = isMine
      ? [button("Withdraw", "withdraw")]
      : [button("Deal", "accept", { seat, terms }), button("No", "decline", { seat, terms })];
    return h("div", "offer", deal, ...answers);
  });
}

/** `terms` is the player's draft, which the panel changes. */
export function tradePanel(terms: number[], hand: Pollen, redraw: () => void, offer: () => void) {
  function stepper(flower: number, by: number) {
    const ariaLabel = `${by > 0 ? "Get" : "Give"} ${FLOWERS[flower]}`;
    const disabled = hand[flower] + terms[flower] + by < 0 || Math.abs(terms[flower] + by) > 4;
    const onclick = () => ((terms[flower] += by), redraw());
    return piece(
      h("button", { className: "button", ariaLabel, disabled, onclick }, by > 0 ? "+" : "−"),
      { id: ariaLabel },
    );
  }
  const columns = terms.map((count, flower) =>
    h(
      "div",
      "",
      stepper(flower, 1),
      h("b", "", grain(flower), count > 0 ? `+${count}` : `${count}`),
      stepper(flower, -1),
    ),
  );
  const isWhole = Math.min(...terms) < 0 && Math.max(...terms) > 0;
  return h(
    "div",
    "trade",
    h("p", "", isWhole ? `You give ${inWords(terms)}` : "Get some with +, and give some with −"),
    ...columns,
    button("Bank, 3 for 1", "bank", [...terms]),
    h("button", { className: "button primary", disabled: !isWhole, onclick: offer }, "Offer"),
  );
}
