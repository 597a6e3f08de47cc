// A move over HTTP need not name its wait. After a seat has missed a turn, its next move is taken for
// the late answer to that one, unless it has been given a later turn since.
import type { Seat } from "../rules/contract.ts";
import type { Match } from "./match.ts";

export function noteTurnGiven(match: Match, seat: Seat, wait: number): void {
  if (match.machine.state.seats[seat]?.passedOver === undefined) return;
  match.turnsGiven = { ...match.turnsGiven, [seat]: wait };
}

/** The wait that the seat has missed, if it has heard of no later one. */
export function missedBy(match: Match, seat: Seat): number | undefined {
  return hasCaughtUp(match, seat) ? undefined : match.machine.state.seats[seat].passedOver;
}

/** Only this room knows that, so the match stays awake longer for the seat's move. */
export function hasCaughtUp({ machine, turnsGiven }: Match, seat: Seat): boolean {
  const { passedOver = Infinity, out } = machine.state.seats[seat];
  return out === undefined && (turnsGiven[seat] ?? 0) > passedOver;
}
