// What the table and the phones both say about a moment of the match.
import { BEST_SCORE, isNatural, isSoft, type Card } from "../rules/cards.ts";
import type { Blackjack } from "../rules/rules.ts";
import { seatToPlay, type Hand, type Player, type Shared } from "../rules/table.ts";
import type { Seat } from "roomwright";
import { seatName, type ShownMatch } from "roomwright/client";
import type { Beat } from "./beats.ts";
import type { Face } from "./card-face.ts";

export type Match = ShownMatch<Blackjack>;

/** The beat on the screen, which may be a little behind the match. */
export interface Moment extends Beat {
  caughtUp: boolean;
  /** The dealer's face-down card, in a replay that shows everything. */
  hole?: Card;
}

export interface Screen {
  /** There is no moment before the start. */
  draw(moment: Moment | undefined): void;
  destroy(): void;
}

export type Tone = "plain" | "turn" | "win" | "lose" | "push";

export interface Label {
  text: string;
  tone: Tone;
}

const MAX_NAMES = 3;
const HEADLINE_LETTERS = 20;
const COMMITMENT_DIGITS = 12;
const RESULTS = { win: "Win", lose: "Lose", push: "Push" };

/** The amounts that have a button, and their colours. */
export const CHIPS = [
  { value: 10, color: "#1d64a8" },
  { value: 20, color: "#17794d" },
  { value: 50, color: "#b81f2d" },
  { value: 100, color: "#2a3040" },
  { value: 200, color: "#6b3fa0" },
];

export function chipColor(amount: number): string {
  return (CHIPS.findLast(({ value }) => value <= amount) ?? CHIPS[0]).color;
}

export function chipsText(chips: number): string {
  return chips.toLocaleString("en");
}

/** A replay names everyone, whoever's eyes it borrows. */
export function isYou(match: Match, seat: Seat): boolean {
  return match.live && seat === match.seat;
}

export function isAway(match: Match, seat: Seat): boolean {
  const { connected, bot, out } = match.seats[seat] ?? {};
  return match.live && !match.outcome && connected === false && !bot && !out;
}

export function nameOf(match: Match, seat: Seat): string {
  return match.seats[seat]?.name ?? "";
}

export function shortName(match: Match, seat: Seat, most = HEADLINE_LETTERS): string {
  return seatName(match, seat, most);
}

/** Enough of the commitment to compare between screens, and with the check afterwards. */
export function commitmentText({ commitment, seeded }: Match): string {
  if (seeded) return "The creator chose the seed";
  return `Commitment ${commitment.slice(0, COMMITMENT_DIGITS)}…`;
}

/** Leavers give up their place, unless nobody else is left to show. */
export function seatsShown({ players }: Shared): Seat[] {
  const present = players.flatMap(({ left }, seat) => (left ? [] : [seat]));
  return present.length > 0 ? present : players.flatMap(({ hands }, s) => (hands[0] ? [s] : []));
}

export function dealerFaces({ table: { dealer }, hole }: Moment): Face[] {
  return dealer.hole ? [...dealer.cards, hole ?? "back"] : dealer.cards;
}

export function turnOf({ table, dealing }: Moment): Seat | undefined {
  return table.stage === "playing" && !dealing ? seatToPlay(table.players) : undefined;
}

/** Whether the table is waiting for this seat. */
export function isDeciding(match: Match, moment: Moment, seat: Seat): boolean {
  if (match.outcome) return false;
  if (moment.table.stage === "playing") return turnOf(moment) === seat;
  return moment.caughtUp && match.awaited !== "anyone" && match.awaited.includes(seat);
}

/** The whole seconds left to decide in, if anyone is deciding. */
export function secondsLeft(match: Match, moment: Moment): number | undefined {
  const ms = moment.caughtUp && moment.table.stage !== "settled" ? match.msLeft() : undefined;
  return ms === undefined ? undefined : Math.max(0, Math.ceil(ms / 1000));
}

export function dealerLabel({ dealer }: Shared, hole?: Card): Label {
  if (dealer.hole && hole !== undefined) return { text: `${dealer.score} up`, tone: "plain" };
  if (dealer.score > BEST_SCORE) return { text: `${dealer.score} Bust`, tone: "lose" };
  return { text: isNatural(dealer.cards) ? "Blackjack" : `${dealer.score || ""}`, tone: "plain" };
}

export function handLabel({ hands }: Player, hand: Hand, isInPlay: boolean): Label {
  const { cards, score, result } = hand;
  if (score > BEST_SCORE) return { text: `${score} Bust`, tone: "lose" };
  if (hands.length === 1 && isNatural(cards) && result !== "push" && result !== "lose") {
    return { text: "Blackjack", tone: result || "plain" };
  }
  if (result) return { text: `${score} ${RESULTS[result]}`, tone: result };
  const soft = isSoft(cards) && !hand.done && cards.length > 1 ? "Soft " : "";
  return { text: `${soft}${score || ""}`, tone: isInPlay ? "turn" : "plain" };
}

export function standingText({ rules }: Shared, { chips, wins }: Player): string {
  if (rules === "casino") return `${chipsText(chips)} ${chips === 1 ? "chip" : "chips"}`;
  return `${wins} ${wins === 1 ? "win" : "wins"}`;
}

/** What a seat has at stake or has just gained, or why it has no cards. */
export function stakeText(match: Match, moment: Moment, seat: Seat): string {
  const { rules, round, stage, players } = moment.table;
  const { hands, firstRound, chips, insurance, gain } = players[seat];
  if (firstRound > round) return "Next round";
  if (rules === "party") return "";
  if (hands.length === 0) {
    if (chips < 1) return "Out of chips";
    if (isAway(match, seat)) return "Away";
    if (stage !== "betting") return "Sits out";
    return isDeciding(match, moment, seat) || !moment.caughtUp ? "Betting…" : "Bet placed";
  }
  if (stage === "settled") {
    return gain === 0 ? "Even" : `${gain > 0 ? "+" : "−"}${chipsText(Math.abs(gain))}`;
  }
  const insured = insurance > 0 ? `, insured for ${chipsText(insurance)}` : "";
  return `Bet ${chipsText(betOf(players[seat]))}${insured}`;
}

export function betOf({ hands }: Player): number {
  return hands.reduce((sum, { bet }) => sum + bet, 0);
}

export function gainTone({ gain }: Player): Tone {
  return gain === 0 ? "push" : gain > 0 ? "win" : "lose";
}

export function roundText({ round, rounds }: Shared): string {
  return `Round ${round} of ${rounds}`;
}

/** Whose turn it is, or who won. */
export function headline(match: Match, moment: Moment): string {
  const { table, dealing, caughtUp } = moment;
  if (match.outcome && caughtUp) {
    const { winners, reason } = match.outcome;
    if (reason === "dealer wins") return "Dealer wins the match";
    return winners.length > 0 ? `${win(match, winners)} the match` : "The match is over";
  }
  if (table.stage === "settled") return roundResult(match, table);
  if (dealing) return table.dealer.cards.length > 1 ? "Dealer plays" : "";
  if (table.stage === "betting") return bettingText(match, table);
  if (table.stage === "insurance") return "Insurance?";
  const seat = turnOf(moment)!;
  return isYou(match, seat) ? "Your turn" : `${shortName(match, seat)}’s turn`;
}

function bettingText(match: Match, { players }: Shared): string {
  const own = match.live ? players[match.seat ?? -1] : undefined;
  if (own?.left) return "The others are betting";
  return own && own.chips < 1 ? "You are out of chips" : "Place your bets";
}

export function wonRound({ rules }: Shared, { hands, gain }: Player): boolean {
  return rules === "casino" ? gain > 0 : hands[0]?.result === "win";
}

function roundResult(match: Match, table: Shared): string {
  const playing = seatsShown(table).filter((seat) => table.players[seat].hands.length > 0);
  const winners = playing.filter((seat) => wonRound(table, table.players[seat]));
  if (winners.length > 1 && winners.length === playing.length) return "Everyone wins the round";
  if (winners.length > 0) return `${win(match, winners)} the round`;
  if (playing.length === 0) return "No bets";
  const isEven = table.rules === "casino" && playing.every((s) => table.players[s].gain === 0);
  return isEven ? "Nobody wins the round" : "Dealer wins the round";
}

/** "Ann wins", "You and Ann win", "Ann, Bo and 3 more win" */
function win(match: Match, seats: readonly Seat[]): string {
  const names = seats.filter((seat) => !isYou(match, seat)).map((seat) => shortName(match, seat));
  const isMine = names.length < seats.length;
  if (isMine) names.unshift("You");
  if (names.length === 1) return `${names[0]} ${isMine ? "win" : "wins"}`;
  const rest = names.splice(Math.min(names.length, MAX_NAMES) - 1);
  return `${names.join(", ")} and ${rest.length > 1 ? `${rest.length} more` : rest[0]} win`;
}
