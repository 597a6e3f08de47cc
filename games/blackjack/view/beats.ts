// The rules deal a whole round, or the dealer's whole hand, in one step. This cuts such a step into
// single cards. Every screen cuts it alike, so a phone does not give away what the table is dealing.
import { scoreOf } from "../rules/cards.ts";
import type { Player, Shared, Stage } from "../rules/table.ts";

export interface Beat {
  table: Shared;
  /** A `jump` does not follow from the last beat. `other` is a change that moves no card. */
  kind: "jump" | "clear" | "card" | "result" | "other";
  /** More cards of the same step are to come, so it is nobody's turn yet. */
  dealing: boolean;
  afterMs?: number;
}

const CARD_MS = 300;
const WHOLE_DEAL_MS = 2_400;
const DEALER_CARD_MS = 600;
const RESULT_STAYS_MS = 2_300;
const STAGES: Stage[] = ["betting", "insurance", "playing", "settled"];

export function jumpTo(table: Shared): Beat {
  return { table, kind: "jump", dealing: false };
}

/** The last beat shows `to` itself. Undefined if it does not follow from `from`. */
export function beatsBetween(from: Shared, to: Shared): Beat[] | undefined {
  if (!follows(from, to)) return undefined;
  const isNewRound = to.round > from.round;
  const before = isNewRound ? undefined : from;
  const settles = to.stage === "settled" && before?.stage !== "settled";
  const shown = to.players.map((player, seat) => cardsShown(before?.players[seat], player));
  let dealer = before?.dealer.cards.length ?? 0;
  let hole = before?.dealer.hole ?? false;

  const beats: Beat[] = [];
  function beat(kind: Beat["kind"], afterMs: number): void {
    const cards = to.dealer.cards.slice(0, dealer);
    const table: Shared = {
      ...to,
      stage: settles ? "playing" : to.stage,
      dealer: { cards, score: scoreOf(cards), hole },
      players: to.players.map((player, seat) =>
        partOf(settles ? unpaid(player, from.players[seat]) : player, shown[seat]),
      ),
    };
    beats.push({ table, kind, dealing: true, afterMs });
  }
  function dealUpTo(count: number, afterMs: number): void {
    to.players.forEach(({ hands }, seat) =>
      hands.forEach(({ cards }, hand) => {
        while (shown[seat][hand] < Math.min(count, cards.length)) {
          shown[seat][hand]++;
          beat("card", afterMs);
        }
      }),
    );
  }

  if (isNewRound) beat("clear", from.round === 0 ? 0 : RESULT_STAYS_MS);
  if (dealer === 0 && to.dealer.cards.length > 0) {
    const count = 2 * (shown.filter((hands) => hands.length > 0).length + 1);
    const afterMs = Math.min(CARD_MS, WHOLE_DEAL_MS / count);
    dealUpTo(1, afterMs);
    dealer = 1;
    beat("card", afterMs);
    dealUpTo(2, afterMs);
    hole = true;
    beat("card", afterMs);
  }
  dealUpTo(Infinity, CARD_MS);
  while (dealer < to.dealer.cards.length) {
    dealer++;
    hole = false;
    beat("card", DEALER_CARD_MS);
  }

  const last = settles
    ? ({ kind: "result", afterMs: DEALER_CARD_MS } as const)
    : (beats.pop() ?? ({ kind: "other" } as const));
  return [...beats, { ...last, table: to, dealing: false }];
}

function follows(from: Shared, to: Shared): boolean {
  if (to.round !== from.round) return to.round === from.round + 1 && from.stage === "settled";
  return to.cardsLeft <= from.cardsLeft && STAGES.indexOf(to.stage) >= STAGES.indexOf(from.stage);
}

/** For each hand that the player has now, how many of its cards were already on the table. */
function cardsShown(before: Player | undefined, now: Player): number[] {
  const hands = before?.hands ?? [];
  const counts = hands.map(({ cards }) => cards.length);
  const split = hands.findIndex(({ done }) => !done);
  if (split >= 0 && now.hands.length > hands.length) counts.splice(split, 1, 1, 1);
  return now.hands.map((_, index) => counts[index] ?? 0);
}

function unpaid(player: Player, before: Player | undefined): Player {
  const staked = player.hands.reduce((sum, { bet }) => sum + bet, player.insurance);
  return {
    ...player,
    hands: player.hands.map((hand) => ({ ...hand, result: "" })),
    chips: player.chips - player.gain - staked,
    wins: before?.wins ?? 0,
    gain: 0,
  };
}

function partOf(player: Player, counts: number[]): Player {
  const hands = player.hands.map((hand, index) => {
    const cards = hand.cards.slice(0, counts[index]);
    const done = hand.done && cards.length === hand.cards.length;
    return { ...hand, cards, score: scoreOf(cards), done };
  });
  return { ...player, hands };
}
