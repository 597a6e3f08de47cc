// Two who ask for the same match can come to wait in two lobbies: one was away when the other came,
// or the table was full for a moment. A page that waits alone therefore looks for company.
import { matchMaker } from "@colyseus/core";
import type { Driver } from "../match/driver.ts";
import type { Visitor } from "../match/match.ts";
import { waitsAlone } from "../match/requests.ts";
import { wasRemoved } from "../match/roster.ts";
import { seatOf } from "../rules/state.ts";
import type { RoomServices } from "./services.ts";

const MAX_ASKED = 3;

interface Lobby {
  readonly services: RoomServices;
  readonly driver: Driver;
  moving: boolean;
}

/** Holds a seat for a player from another lobby, unless this one's own player is leaving. */
export function holdSeat({ driver, moving }: Lobby, player: string): boolean {
  const { match } = driver;
  const isNew = seatOf(match.machine.state, player) === undefined && !wasRemoved(match, player);
  return isNew && !moving && !driver.notify({ type: "expect", player, holdsSeat: true }).refusal;
}

/** Trades a lone player's seat for one in another lobby, and resolves to that match's id. */
export async function findCompany(lobby: Lobby, visitor: Visitor): Promise<string | undefined> {
  const { driver, services } = lobby;
  const { id, matchmakingKey: key, creatorWatches, header } = driver.match.record;
  const player = visitor.player.id;
  if (key === "" || creatorWatches) return undefined;
  const open = await matchMaker.query({ name: header.game, private: false, key }).catch(() => []);
  const others = open.filter(({ roomId, clients }) => roomId !== id && clients > 0);
  if (lobby.moving || !waitsAlone(driver.match, player)) return undefined;
  lobby.moving = true;
  try {
    for (const { roomId } of others.slice(0, MAX_ASKED)) {
      if (!(await services.call(roomId, "holdSeat", [player]).catch(() => false))) continue;
      // If somebody has come meanwhile, the player stays, and the other seat lapses.
      const { refusal } = await driver.ask({
        type: "ask",
        visitor,
        name: "moveOn",
        body: undefined,
      });
      return refusal ? undefined : roomId;
    }
    return undefined;
  } finally {
    lobby.moving = false;
  }
}
