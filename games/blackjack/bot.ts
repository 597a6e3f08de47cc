import type { Bot, Seat } from "roomwright";
import { isPair, isSoft, pointsOf } from "./rules/cards.ts";
import { highestBet, whyNot } from "./rules/moves.ts";
import type { Blackjack } from "./rules/rules.ts";
import { openHand, type Move, type RuleSet, type Shared } from "./rules/table.ts";

const FLAT_BET = 20;

/**
 * A row for each score, and in it a letter for each up card: 2 3 4 5 6 7 8 9 10 A. H is hit, S is
 * stand, D is double or else hit, B is double or else stand. Without a row, hit below 17.
 */
type Chart = Record<number, string | undefined>;

const CHARTS: Record<RuleSet, { hard: Chart; soft: Chart }> = {
  casino: {
    hard: {
      9: "HDDDDHHHHH",
      10: "DDDDDDDDHH",
      11: "DDDDDDDDDH",
      12: "HHSSSHHHHH",
      13: "SSSSSHHHHH",
      14: "SSSSSHHHHH",
      15: "SSSSSHHHHH",
      16: "SSSSSHHHHH",
    },
    soft: {
      13: "HHHDDHHHHH",
      14: "HHHDDHHHHH",
      15: "HHDDDHHHHH",
      16: "HHDDDHHHHH",
      17: "HDDDDHHHHH",
      18: "SBBBBSSHHH",
    },
  },
  // Ties win here, which makes a stiff hand worth hitting a little more often.
  party: {
    hard: { 13: "HHSSSHHHHH", 14: "SSSSSHHHHH", 15: "SSSSSHHHHH", 16: "SSSSSHHHHH" },
    soft: { 17: "HHHHHSHHHH", 18: "SSSSSSSHHH" },
  },
};

/** By the points of one card of the pair. P is split. */
const SPLITS: Chart = {
  1: "PPPPPPPPPP",
  2: "PPPPPP....",
  3: "PPPPPP....",
  4: "...PP.....",
  6: "PPPPP.....",
  7: "PPPPPP....",
  8: "PPPPPPPPPP",
  9: "PPPPP.PP..",
};

/** Total-dependent basic strategy for a seat that is awaited: the bot's move and a player's hint. */
export function basicStrategy(table: Shared, seat: Seat): Move {
  const player = table.players[seat];
  if (table.stage === "betting") {
    return { action: "bet", amount: Math.min(FLAT_BET, highestBet(player)) };
  }
  if (table.stage === "insurance") return { action: "decline" };

  const { cards, score } = openHand(player)!;
  const column = (pointsOf(table.dealer.cards[0]) + 8) % 10;
  if (isPair(cards) && SPLITS[pointsOf(cards[0])]?.[column] === "P") {
    if (!whyNot(table, seat, { action: "split" })) return { action: "split" };
  }
  const row = CHARTS[table.rules][isSoft(cards) ? "soft" : "hard"][score];
  const letter = row?.[column] ?? (score < 17 ? "H" : "S");
  if ((letter === "D" || letter === "B") && !whyNot(table, seat, { action: "double" })) {
    return { action: "double" };
  }
  return { action: letter === "H" || letter === "D" ? "hit" : "stand" };
}

/** A beginner's habit: draw to 16 and stand on 17, whatever the dealer shows. */
function mimicDealer(table: Shared, seat: Seat): Move {
  if (table.stage !== "playing") return basicStrategy(table, seat);
  return { action: openHand(table.players[seat])!.score < 17 ? "hit" : "stand" };
}

export const bot: Bot<Blackjack> = {
  move: ({ shared }, { seat, level }) =>
    (level === "easy" ? mimicDealer : basicStrategy)(shared, seat),
  paceMs: 1_200,
};
