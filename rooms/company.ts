// Two who ask for the same match can come to wait in two lobbies: one was away when the other came,
// or the table was full for a moment. A page that waits alone therefore looks for company.
import { matchMaker, type IRoomCache } from "@colyseus/core";
import { seatOf } from "../rules/state.ts";
import type { Runner } from "../match/driver.ts";
import type { Listing } from "../match/listing.ts";
import type { Lobby } from "../match/lobby.ts";
import { wasRemoved } from "../match/roster.ts";

/** However many wait, a process asks for a game's open rooms once in this long. */
const QUERY_EVERY_MS = 1000;
const MAX_ASKED = 3;

const queries = new Map<string, { at: number; rooms: Promise<IRoomCache[]> }>();

function openRooms(name: string): Promise<IRoomCache[]> {
  const at = performance.now();
  if (at - (queries.get(name)?.at ?? -Infinity) > QUERY_EVERY_MS) {
    queries.set(name, { at, rooms: matchMaker.query({ name, private: false }).catch(() => []) });
  }
  return queries.get(name)!.rooms;
}

/** Holds a seat for a player from another lobby, unless this one's own player is leaving. */
export function holdSeat(runner: Runner, lobby: Lobby, player: string): boolean {
  const isNew = seatOf(runner.machine.state, player) === undefined && !wasRemoved(runner, player);
  return isNew && !runner.stopped && !lobby.moving && lobby.reserve(player);
}

/** Trades a lone player's seat for one in another lobby, and resolves to that match's id. */
export async function findCompany(
  runner: Runner,
  lobby: Lobby,
  player: string,
): Promise<string | undefined> {
  const { id, matchmakingKey, creatorWatches, header } = runner.record;
  function isAlone(): boolean {
    const { phase, seats } = runner.machine.state;
    return (
      phase === "lobby" && lobby.reserved === 0 && seats.length === 1 && seats[0].player === player
    );
  }
  if (matchmakingKey === "" || creatorWatches) return undefined;
  const others = (await openRooms(header.game)).filter(
    ({ roomId, clients, metadata }) =>
      roomId !== id && clients > 0 && (metadata as Listing["metadata"])?.key === matchmakingKey,
  );
  if (lobby.moving || !isAlone()) return undefined;
  lobby.moving = true;
  try {
    for (const { roomId } of others.slice(0, MAX_ASKED)) {
      const held = await matchMaker.remoteRoomCall(roomId, "holdSeat", [player]).catch(() => false);
      if (!held) continue;
      // If somebody has come meanwhile, the player stays, and the other seat lapses.
      const refusal = await runner.enqueue(() =>
        isAlone() ? runner.take({ type: "leave", seat: 0, reason: "resigned" }) : "Not alone.",
      );
      return refusal === undefined ? roomId : undefined;
    }
    return undefined;
  } finally {
    lobby.moving = false;
  }
}
