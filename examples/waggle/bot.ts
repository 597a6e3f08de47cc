import type { Bot, MoveOf, Seat, ViewOf } from "roomwright";
import { EDGES, HEXES } from "./board.ts";
import {
  BANK_DEALS,
  canPay,
  NOBODY,
  oddsOf,
  offersTo,
  opposite,
  pointsOf,
  sum,
  type Pollen,
} from "./meadow.ts";
import { prospectFrom, surveyOf, worthOf, yieldOf } from "./plans.ts";
import type { rules } from "./rules.ts";

type View = ViewOf<typeof rules>;

/** The least that a deal must bring. An easy bot takes a small loss. */
const MARGIN = { easy: -0.2, medium: 0.1, hard: 0.3 };
/** A bot asks others only for what brings it this much. */
const WORTH_ASKING = 0.8;

function gainOf({ shared, own }: View, seat: Seat) {
  const { wishes } = surveyOf(shared, seat);
  const after = (terms: Pollen) => own.hand.map((count, flower) => count + terms[flower]);
  return (terms: Pollen) =>
    canPay(own.hand, terms) ? worthOf(after(terms), wishes) - worthOf(own.hand, wishes) : -Infinity;
}

/** Answers an offer or, in another's turn, makes one. */
function haggle(view: View, seat: Seat, margin: number): MoveOf<typeof rules> | undefined {
  const { shared } = view;
  const gain = gainOf(view, seat);
  const isNearGoal = (other: Seat) => pointsOf(shared, other) >= shared.goal - 1;
  for (const answer of offersTo(shared, seat)) {
    const isGood = gain(opposite(answer.terms)) > margin && !isNearGoal(answer.seat);
    return { action: isGood ? "accept" : "decline", answer };
  }
  if (
    seat === shared.seat ||
    isNearGoal(shared.seat) ||
    shared.offers.some((offer) => offer.seat === seat)
  )
    return undefined;
  const [answer] = BANK_DEALS.map((terms) => terms.map(Math.sign)).sort(
    (a, b) => gain(b) - gain(a),
  );
  return gain(answer) > WORTH_ASKING ? { action: "offer", answer } : undefined;
}

/** It trades by hand, and leaves the rest to the stock bot. */
export const bot: Bot<typeof rules> = {
  move(view, turn) {
    if (view.question) return turn.search();
    const move = view.actions?.length ? haggle(view, turn.seat, MARGIN[turn.level]) : undefined;
    return move ?? (view.shared.seat === turn.seat ? turn.search() : undefined);
  },
  weight(view, move, seat) {
    const { shared } = view;
    const { action = view.question?.name, answer } = move as { action?: string; answer?: unknown };
    const at = answer as number;
    if (action === "hive" || action === "palace") return 100 * 2 ** yieldOf(shared, at);
    if (action === "path")
      return Math.max(...EDGES[at].map((end) => prospectFrom(shared, end))) ** 2 / 20;
    if (action === "bank") return gainOf(view, seat)(answer as Pollen) > 0 ? 3 : 0;
    if (action !== "wasp")
      return action === "accept" || action === "decline" || action === "withdraw" ? 0 : 1;
    const harm = HEXES[at].corners.map((corner) => {
      const owner = shared.owners[corner];
      return owner === NOBODY ? 0 : shared.sizes[corner] * (owner === seat ? -3 : 1);
    });
    return 1.5 ** (sum(harm) * oddsOf(shared.fields[at].roll));
  },
  paceMs: 800,
};
