// Who has which rights in a match.
import { seatOf } from "../../rules/state.ts";
import { isRated } from "../match/record.ts";
import type { Runner } from "../match/runner.ts";

/** The creator or, once a seated creator has gone, the first person who is still in. */
export function hostOf({ record, machine: { state } }: Runner): string {
  if (record.creatorWatches || seatOf(state, record.creator) !== undefined) return record.creator;
  return state.seats.find(({ bot, out }) => !bot && !out)?.player ?? record.creator;
}

export function admitsSpectators({ game, record, machine }: Runner): boolean {
  const guarded = game.spectators?.whileRated === false && machine.state.phase !== "over";
  return !guarded || !isRated(record, machine);
}
