import { seatOf } from "../../rules/state.ts";
import { CLOSE_CODES, REFUSED } from "../../schema/protocol.ts";
import type { Runner } from "../match/runner.ts";
import { admitsSpectators, hostOf, unseating, wasRemoved } from "./roster.ts";
import { closeSockets, type Player, type Socket } from "./sockets.ts";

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
  { id, name }: Player,
): Denial | undefined {
  if (wasRemoved(runner, id)) return REMOVED;
  if (seatOf(runner.machine.state, id) === undefined) {
    const message = runner.take({ type: "join", player: id, name });
    if (message !== undefined) {
      const wasAway = unseating(runner, id) === "away";
      return { status: REFUSED.noSeat, message: wasAway ? LOST_SEAT : message };
    }
  }
  closeSockets(sockets, (old) => !old.spectating && old.player.id === id, CLOSE_CODES.replaced);
  return undefined;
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
