// A match that never ends: its seats are used again, and bots fill those that people leave empty.
import { hasBot } from "../bots/bot.ts";
import type { Seat } from "../rules/contract.ts";
import type { Step } from "../rules/journal.ts";
import { countIn, seatOf, seatsIn } from "../rules/state.ts";
import type { Refused } from "../rules/text/refusals.ts";
import { botJoining } from "./bot-seat.ts";
import type { Match } from "./match.ts";
import { take } from "./steps.ts";
import { isHere } from "./visitors.ts";

/** Long enough for a phone to change networks. */
const AWAY_MS = 10_000;

export function awayMsOf({ game, record }: Match): number | undefined {
  return game.awayMs ?? (record.arena ? AWAY_MS : undefined);
}

/** The seats that are in, and held by people or by bots. */
export function seatsOf({ machine: { state } }: Match, kind: "people" | "bots"): Seat[] {
  return seatsIn(state).filter((seat) => !state.seats[seat].bot === (kind === "people"));
}

/** Gives a new life, in a seat that inherits nothing. A bot gives way if it must. */
export function enter(match: Match, joining: Step & { type: "join" }): Refused | undefined {
  const { machine } = match;
  if (countIn(machine.state) >= machine.range.max) dropBot(match);
  const into = freeSeat(match, joining.player);
  const refusal = take(match, { ...joining, into });
  if (refusal) return refusal;
  match.reseated = [...match.reseated, into];
  match.bots = Object.assign([...match.bots], { [into]: undefined });
  const read = match.chat.filter(({ readers }) => Array.isArray(readers) && readers.includes(into));
  if (read.length === 0) return undefined;
  const lines = read.map((line) => ({
    ...line,
    readers: (line.readers as Seat[]).filter((each) => each !== into),
  }));
  const { add = [], drop = [] } = match.chatToStore ?? {};
  match.chat = match.chat.map((line) => lines[read.indexOf(line)] ?? line);
  match.chatToStore = { add: [...add, ...lines], drop };
  return undefined;
}

/** Whoever is still looking at the end of their life keeps its seat for as long as there is another. */
function freeSeat(match: Match, player: string): Seat {
  const { state } = match.machine;
  return seatOf(state, player) ?? unusedSeat(match) ?? state.seats.findIndex(({ out }) => out);
}

/** A bot takes no other, so that a person is shown the end of their life. */
function unusedSeat(match: Match): Seat | undefined {
  const { state, range } = match.machine;
  const { seats } = state;
  const left = seats.findIndex((each) => each.out !== undefined && !isHere(match, each.player));
  return left >= 0 ? left : seats.length < range.max ? seats.length : undefined;
}

function dropBot(match: Match): void {
  const seat = seatsOf(match, "bots").at(-1);
  if (seat !== undefined) take(match, { type: "leave", seat, reason: "resigned" });
}

/** Keeps the game's `bots` seats filled, less one for each person. */
export function regulateBots(match: Match): void {
  const { game, machine } = match;
  if (!game.bots || !hasBot(game) || machine.state.phase !== "playing") return;
  const wanted = Math.max(
    0,
    Math.min(game.bots, machine.range.max) - seatsOf(match, "people").length,
  );
  const { length } = seatsOf(match, "bots");
  for (let count = length; count > wanted; count--) dropBot(match);
  for (let count = length; count < wanted && unusedSeat(match) !== undefined; count++) {
    enter(
      match,
      botJoining(
        "medium",
        machine.state.seats.filter(({ out }) => !out),
      ),
    );
  }
}

/** When the last people lose their seats. The match's own time stands still meanwhile. */
export function emptiesAt(match: Match): number | undefined {
  const { record, emptySince, trouble, machine } = match;
  if (!record.arena || emptySince === undefined || trouble || machine.state.outcome)
    return undefined;
  return seatsOf(match, "people").length > 0 ? emptySince + awayMsOf(match)! : undefined;
}

export function empty(match: Match): void {
  for (const seat of seatsOf(match, "people").reverse()) {
    take(match, { type: "leave", seat, reason: "away" });
  }
}
