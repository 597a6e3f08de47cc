import { ServerError } from "@colyseus/core";
import { whyNoSeat } from "../match/arrival.ts";
import type { Driver } from "../match/driver.ts";
import type { Visitor } from "../match/match.ts";
import { heldSeatOf } from "../rules/state.ts";
import { REFUSALS, type Refused } from "../rules/text/refusals.ts";
import type { RoomServices } from "./services.ts";
import { joinStatusOf } from "../match/telling.ts";

/** Lets a visitor in, or says why not. Throws a `ServerError` if the application gives them no seat. */
export async function letIn(
  services: RoomServices,
  driver: Driver,
  visitor: Visitor,
  terms: { salts?: boolean; returning?: boolean },
): Promise<Refused | undefined> {
  const { match } = driver;
  const player = visitor.player.id;
  const seat = heldSeatOf(match.machine.rules, match.machine.state, player);
  // They may lose this seat before their batch, and would then take a new one.
  let data = seat === undefined ? undefined : match.machine.state.seats[seat].data;
  let isSent = false;
  try {
    if (services.seatData && !visitor.spectating && !terms.returning && seat === undefined) {
      // The hook is asked outside the match's batches, and only if there is a seat to take.
      const refusal = whyNoSeat(match, player);
      if (refusal) return refusal;
      data = await services.seatData(player, match.game.name);
    }
    if (match.stalled || !services.holdsLease()) return REFUSALS.stalled;
    isSent = true;
    return (await driver.ask({ type: "arrive", visitor, data, ...terms })).refusal;
  } finally {
    if (!isSent) driver.notify({ type: "cancel", player });
  }
}

export function joinErrorOf(refusal: Refused): ServerError {
  return new ServerError(joinStatusOf(refusal), refusal.message);
}
