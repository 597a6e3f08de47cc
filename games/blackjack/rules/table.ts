import type { Seat } from "roomwright";
import type { Card } from "./cards.ts";
import type { Shoe } from "./shoe.ts";

export const STARTING_CHIPS = 1_000;

export type RuleSet = "party" | "casino";

/** `settled` is the pause between rounds, and how a match ends. */
export type Stage = "betting" | "insurance" | "playing" | "settled";

export interface Hand {
  cards: Card[];
  score: number;
  /** The chips at stake, twice the first bet after a double. */
  bet: number;
  /** It takes no more cards. */
  done: boolean;
  /** Empty until the round is settled. */
  result: "" | "win" | "lose" | "push";
}

/** All of this is public. */
export interface Player {
  hands: Hand[];
  /** Not counting those at stake. A natural or insurance on an odd bet makes exact halves. */
  chips: number;
  /** Rounds won: in the casino, those that brought a profit. */
  wins: number;
  /** The chips staked on insurance in this round. */
  insurance: number;
  /** The chips won or lost in this round, once it is settled. */
  gain: number;
  /** The first round that this seat may play. */
  firstRound: number;
  left: boolean;
}

export interface World {
  rules: RuleSet;
  rounds: number;
  /** From 1. */
  round: number;
  stage: Stage;
  shoe: Shoe;
  /** The dealer's face-up cards. */
  dealer: Card[];
  hole: Card | null;
  players: Player[];
  /** Each seat's bet, sealed until the deal; 0 for none. */
  bets: number[];
  /** What the house has won. */
  house: number;
  // Version 1 of the rules keeps neither of these.
  /** The seats that have had a hand. */
  dealtIn?: Seat[];
  /** The seats that have left, in that order. */
  leavers?: Seat[];
}

export interface Shared {
  rules: RuleSet;
  rounds: number;
  round: number;
  stage: Stage;
  /** Counts the shoes from 1. */
  shoe: number;
  cardsLeft: number;
  /** Face-up cards only. `hole` says whether another lies face down. */
  dealer: { cards: Card[]; score: number; hole: boolean };
  players: Player[];
}

export interface Own {
  /** The bet that the other seats have yet to see, or 0. */
  bet: number;
}

export type Action = "hit" | "stand" | "double" | "split" | "insure" | "decline";
export type Move = { action: Action } | { action: "bet"; amount: number };

/** The hand that a seat plays next. */
export function openHand({ hands }: Player): Hand | undefined {
  return hands.find((hand) => !hand.done);
}

/** The first seat with a hand to play. */
export function seatToPlay(players: readonly Player[]): Seat | undefined {
  const seat = players.findIndex(openHand);
  return seat < 0 ? undefined : seat;
}

/** What decides the match. */
export function standingOf(rules: RuleSet, player: Player): number {
  return rules === "casino" ? player.chips : player.wins;
}
