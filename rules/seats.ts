// Taking and giving up seats, as far as no function of the game is asked.
import { isArena, type Rules, type Seat, type SeatRange } from "./contract.ts";
import type { StepOf } from "./journal.ts";
import { countIn, heldSeatOf, seatOf, seatWith, type MatchState, type SeatState } from "./state.ts";
import { REFUSALS, refused, type Refused } from "./text/refusals.ts";

/** Seats in the life of one match, those that went out included. An arena uses its seats again. */
export const MAX_SEATS = 250;
const HAS_SEAT = refused("You already have a seat.");

interface Table {
  rules: Rules;
  state: MatchState;
  range: SeatRange;
}

export function whyNoSeat({ rules, state, range }: Table): Refused | undefined {
  if (state.phase === "over") return REFUSALS.matchOver;
  if (isArena(rules)) {
    // Its bots give way.
    const people = state.seats.filter(({ bot, out }) => !bot && !out).length;
    return people >= Math.min(range.max, MAX_SEATS) ? REFUSALS.matchFull : undefined;
  }
  if (countIn(state) >= range.max || state.seats.length >= MAX_SEATS) {
    return REFUSALS.matchFull;
  }
  return state.phase === "playing" && !rules.join ? REFUSALS.alreadyStarted : undefined;
}

export function whyNoStart({ state, range }: Table): Refused | undefined {
  if (state.phase !== "lobby") return REFUSALS.alreadyStarted;
  if (state.seats.length >= range.min) return undefined;
  return refused(
    `This match needs ${range.min} ${range.min === 1 ? "player" : "players"} to start.`,
  );
}

/** The seat that a newcomer gets, unless their entry names one. */
export function nextSeat({ rules, state }: Table): Seat {
  const free = isArena(rules) ? state.seats.findIndex(({ out }) => out) : -1;
  return free < 0 ? state.seats.length : free;
}

/** Gives the seat, and what it was before if it is used again. */
export function takeSeat(
  table: Table,
  { player, name, bot, data, http, into }: StepOf<"join">,
): { seat: Seat; before?: SeatState } | Refused {
  const { rules, state, range } = table;
  if (heldSeatOf(rules, state, player) !== undefined) return HAS_SEAT;
  const refusal = whyNoSeat(table);
  if (refusal) return refusal;
  const seat = seatOf(state, player) ?? into ?? nextSeat(table);
  const before = state.seats.at(seat);
  const isFree = before ? isArena(rules) && before.out : seat === state.seats.length;
  if (!isFree || countIn(state) >= range.max) return REFUSALS.matchFull;
  if (before?.out === "removed" && !before.bot) noteUnseated(state, before.player, "removed");
  const late = state.phase === "playing" || undefined;
  state.seats[seat] = seatWith({ player, name, bot, data, http, late });
  return { seat, before };
}

/** A person takes a seat over from its bot. The rules are not told, and the seat plays on as it stands. */
export function takeOver(
  state: MatchState,
  { player, name, http, data, into }: StepOf<"join">,
): Refused | undefined {
  const held = state.seats.at(into!);
  if (seatOf(state, player) !== undefined) return HAS_SEAT;
  if (!held?.bot || held.out !== undefined) return refused("No bot is playing that seat.");
  const { bot: _, takenAs = held.name, ...kept } = held;
  // What the rules have read of the seat, its name and its data, must not change under them.
  const terms =
    state.phase === "lobby" ? data !== undefined && { data } : { takenAs, wasBot: true as const };
  state.seats[into!] = seatWith({ ...kept, player, name, http, ...terms });
  return undefined;
}

/** The seats after it move up. */
export function leaveLobby(state: MatchState, { seat, reason }: StepOf<"leave">): void {
  const [{ player, bot }] = state.seats.splice(seat, 1);
  if (!bot && reason !== "resigned") noteUnseated(state, player, reason);
}

export function noteUnseated(state: MatchState, player: string, reason: "away" | "removed"): void {
  const others = state.unseated?.filter((each) => each.player !== player) ?? [];
  state.unseated = [...others, { player, reason }].slice(-MAX_SEATS);
}

export function rename({ phase, seats }: MatchState, { seat, name }: StepOf<"rename">): void {
  if (phase !== "lobby") seats[seat].takenAs ??= seats[seat].name;
  seats[seat].name = name;
}

export function addSalt(state: MatchState, { player, salt }: StepOf<"salt">): Refused | undefined {
  if (state.phase !== "lobby") return refused("The match has started, so its shuffle is fixed.");
  if (state.salts.some((each) => each.player === player)) {
    return refused("You have already sent your salt.");
  }
  return void state.salts.push({ player, salt });
}
