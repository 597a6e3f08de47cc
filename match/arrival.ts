import { ServerError } from "@colyseus/core";
import { seatOf, type SeatState } from "../rules/state.ts";
import { CLOSE_CODES, REFUSED } from "../schema/protocol.ts";
import type { Runner } from "./driver.ts";
import type { Application } from "../rooms/services.ts";
import { syncName } from "../rooms/seats/names.ts";
import { admitsSpectators, hostOf, unseating, wasRemoved } from "./roster.ts";
import { closeSockets, type Player, type Socket } from "../rooms/socket.ts";

export interface Denial {
  status: number;
  message: string;
}

/** Where spectators see secrets, a player with a seat gets the seat. */
export function willSpectate({ game, machine }: Runner, player: string, asked = false): boolean {
  return asked && (seatOf(machine.state, player) === undefined || !game.rules.spectator);
}

/** Within a round: gives a player their seat, in place of any older socket, or says why not. */
export function takeSeat(
  runner: Runner,
  sockets: readonly Socket[],
  player: Player,
  terms: Pick<SeatState, "data" | "http">,
): Denial | undefined {
  const { id, name } = player;
  if (wasRemoved(runner, id)) return REMOVED;
  if (seatOf(runner.machine.state, id) === undefined) {
    const message = runner.take({ type: "join", player: id, name, ...terms });
    if (message !== undefined) return noSeat(runner, id, message);
  }
  syncName(runner, player);
  closeSockets(sockets, (old) => !old.spectating && old.player.id === id, CLOSE_CODES.replaced);
  return undefined;
}

/**
 * What the application wants journaled with the seat that a player is about to take. It is asked
 * outside the match's rounds, and only if there is a seat to take. Throws a `ServerError`.
 */
export async function seatDataFor(
  runner: Runner,
  player: string,
  application: Application,
): Promise<unknown> {
  if (!application.seatData || wasRemoved(runner, player)) return undefined;
  const { machine, game } = runner;
  const seat = seatOf(machine.state, player);
  // They may lose this seat before their round, and would then take a new one.
  if (seat !== undefined) return machine.state.seats[seat].data;
  const why = machine.whyNoSeat();
  if (why === undefined) return application.seatData(player, game.name);
  const { status, message } = noSeat(runner, player, why);
  throw new ServerError(status, message);
}

function noSeat(runner: Runner, player: string, why: string): Denial {
  return {
    status: REFUSED.noSeat,
    message: unseating(runner, player) === "away" ? LOST_SEAT : why,
  };
}

/** Makes room for one more spectator among at most `limit`, or says why not. */
export function admitSpectator(
  runner: Runner,
  sockets: readonly Socket[],
  { id }: Player,
  limit: number,
): Denial | undefined {
  if (wasRemoved(runner, id)) return REMOVED;
  if (!admitsSpectators(runner)) {
    return forbidden("A rated match of this game can be watched once it is over.");
  }
  const watching = sockets.filter(({ spectating }) => spectating);
  const max = runner.game.spectators?.max;
  if (max === 0) return forbidden("This game has no spectators.");
  if (max !== undefined && watching.length >= max) {
    watching[0].close(CLOSE_CODES.replaced);
  } else if (watching.length >= limit) {
    if (id !== hostOf(runner)) return forbidden(`At most ${limit} can watch one match.`);
    closeSockets(watching, (old) => old.player.id === id, CLOSE_CODES.replaced);
  }
  return undefined;
}

const LOST_SEAT = "You were away while others waited, so your seat was given up.";
const REMOVED = forbidden("You were removed from this match.");

function forbidden(message: string): Denial {
  return { status: REFUSED.forbidden, message };
}
