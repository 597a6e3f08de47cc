import type { Seat } from "roomwright";
import { isPair } from "./cards.ts";
import { openHand, type Action, type Move, type Player, type Shared } from "./table.ts";

export const MIN_BET = 1;
/** Keeps every sum of chips exact, however long a lucky run lasts. */
const MAX_BET = 1_000_000;
const MAX_HANDS = 4;
/** Any whole amount may be bet. These are the ones that are listed. */
const USUAL_BETS = [10, 20, 50, 100, 200, 500];
const ACTIONS: Action[] = ["hit", "stand", "double", "split", "insure", "decline"];

export function highestBet({ chips }: Player): number {
  return Math.min(Math.floor(chips), MAX_BET);
}

export function insuranceCost({ hands }: Player): number {
  return hands[0].bet / 2;
}

/** The moves of a seat that is awaited. */
export function legalMoves(table: Shared, seat: Seat): Move[] {
  if (table.stage !== "betting") {
    return ACTIONS.map((action) => ({ action })).filter((move) => !whyNot(table, seat, move));
  }
  const highest = highestBet(table.players[seat]);
  const amounts = [...USUAL_BETS.filter((amount) => amount < highest), highest];
  return amounts.map((amount) => ({ action: "bet", amount }));
}

/** Why a seat that is awaited may not make this move. */
export function whyNot(table: Shared, seat: Seat, move: Move): string | undefined {
  const { rules, stage } = table;
  const player = table.players[seat];
  if (rules === "party" && move.action !== "hit" && move.action !== "stand") {
    return "Party rules have only hit and stand.";
  }
  if (move.action === "bet") {
    return stage === "betting" ? whyNotBet(player, move.amount) : "Bets are closed for this round.";
  }
  if (stage === "betting") return "Place your bet first.";
  if (move.action === "insure" || move.action === "decline") {
    return stage === "insurance" ? undefined : "Insurance is not on offer now.";
  }
  if (stage === "insurance") return "Take or decline insurance first.";

  const hand = openHand(player);
  if (!hand) return "You have no hand to play.";
  if (move.action === "hit" || move.action === "stand") return undefined;
  if (move.action === "double") {
    if (hand.cards.length !== 2) return "You can double only on two cards.";
  } else {
    if (!isPair(hand.cards)) return "You can split only two cards of the same value.";
    if (player.hands.length >= MAX_HANDS) return `You can split to ${MAX_HANDS} hands at most.`;
  }
  return player.chips < hand.bet ? `You need ${hand.bet} chips to ${move.action}.` : undefined;
}

function whyNotBet({ chips }: Player, amount: number): string | undefined {
  if (amount < MIN_BET) return `A bet must be at least ${MIN_BET} chip.`;
  if (!Number.isInteger(amount)) return "A bet must be a whole number of chips.";
  if (amount > chips) return `You cannot bet more than the ${chips} chips that you have.`;
  return amount > MAX_BET ? `The table's limit is ${MAX_BET} chips.` : undefined;
}
