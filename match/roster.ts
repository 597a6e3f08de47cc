import type { Seat } from "../rules/contract.ts";
// Who has which rights in a match.
import { seatOf } from "../rules/state.ts";
import { isRated } from "../rooms/ids.ts";
import type { Runner } from "./driver.ts";

/** The creator or, once a seated creator has gone, the first person who is still in. */
export function hostOf({ record, machine: { state } }: Runner): string {
  if (record.creatorWatches || seatOf(state, record.creator) !== undefined) return record.creator;
  return state.seats.find(({ bot, out }) => !bot && !out)?.player ?? record.creator;
}

export function admitsSpectators(runner: Runner): boolean {
  const { game, machine } = runner;
  const guarded = game.spectators?.whileRated === false && machine.state.phase !== "over";
  return !guarded || !isRated(runner);
}

/** Whether this seat has gone out, and now sees what spectators see. */
export function watchesOn(runner: Runner, seat: Seat): boolean {
  const isOut = runner.machine.state.seats[seat].out !== undefined;
  const { spectators, rules } = runner.game;
  return isOut && spectators?.leavers === true && !!rules.spectator && admitsSpectators(runner);
}

/** How the player lost a seat in the lobby, if they did. */
export function unseating({ machine }: Runner, id: string): "away" | "removed" | undefined {
  return machine.state.unseated?.find(({ player }) => player === id)?.reason;
}

/** By the host or the operator. Such a player is not let in again. */
export function wasRemoved(runner: Runner, id: string): boolean {
  const { seats } = runner.machine.state;
  if (seats.some(({ player, out }) => player === id && out === "removed")) return true;
  return unseating(runner, id) === "removed" && !seats.some(({ player }) => player === id);
}
