// What the table shows, one card at a time, however many steps one update brings.
import type { ShownView } from "roomwright/client";
import { suit, type Play } from "./cards.ts";
import type { rules } from "./rules.ts";

export type Table = ShownView<typeof rules>["shared"] & { hand: number[] };

export interface Beat {
  kind: "jump" | "deal" | "pass" | "card" | "collect";
  table: Table;
  afterMs?: number;
}

const [CARD_MS, TRICK_STAYS_MS, SCORES_STAY_MS] = [380, 1000, 2400];

export const cardsHeld = ({ held }: Table) => held.reduce((sum, count) => sum + count, 0);

/** The play that takes the trick so far. */
export function bestOf(trick: Play[]): Play | undefined {
  const followed = trick.filter(({ card }) => suit(card) === suit(trick[0].card));
  return followed.sort((a, b) => b.card - a.card)[0];
}

/** Undefined if a trick went by unseen, or a replay went back. */
export function beatsBetween(from: Table, to: Table): Beat[] | undefined {
  if (to.deals !== from.deals) {
    const isNext = to.deals === from.deals + 1 && cardsHeld(from) === 0 && cardsHeld(to) === 52;
    return isNext ? [{ kind: "deal", table: to, afterMs: SCORES_STAY_MS }] : undefined;
  }
  const played = cardsHeld(from) - cardsHeld(to);
  const collects = from.trick.length === 4 && played === to.trick.length;
  if (played < 0 || (!collects && played !== to.trick.length - from.trick.length)) return undefined;
  if (!collects && played === 0) return [{ kind: "pass", table: to }];

  /** The table when the trick had only so many cards. */
  function tableAt(count: number): Table {
    const later = to.trick.slice(count);
    const held = to.held.map((cards, seat) => cards + +later.some((play) => play.seat === seat));
    const unplayed = from.hand.filter((card) => later.some((play) => play.card === card));
    return { ...to, held, trick: to.trick.slice(0, count), hand: [...to.hand, ...unplayed] };
  }
  const beats: Beat[] = [];
  if (collects) beats.push({ kind: "collect", table: tableAt(0), afterMs: TRICK_STAYS_MS });
  for (let count = to.trick.length - played + 1; count <= to.trick.length; count++) {
    const isOwn = from.hand.includes(to.trick[count - 1].card);
    beats.push({ kind: "card", table: tableAt(count), afterMs: isOwn ? 0 : CARD_MS });
  }
  return beats;
}
