import { matchMaker, ServerError, type AuthContext } from "@colyseus/core";
import { ROOM_LIMITS, type Host, type Log, type Opening } from "../rooms/host.ts";
import type { Player, RoomLimits } from "../rooms/host.ts";
import type { BotPool } from "./bot-pool.ts";
import type { Catalog } from "./catalog.ts";
import type { Store } from "./store/store.ts";

const MATCHES_PER_PLAYER = 100;

export type Identify = (token: string | undefined, context: AuthContext) => Promise<Player>;

export interface HostParts {
  store: Store;
  catalog: Catalog;
  bots: BotPool;
  log: Log;
  identify: Identify;
  rateLimits: boolean;
  limits?: Partial<RoomLimits>;
}

export function createHost(parts: HostParts): Host {
  const { store, catalog, bots, rateLimits } = parts;
  const openings = new Map<string, Opening>();
  const unlimited = { messagesPerSecond: Infinity, remarksPerSecond: Infinity };
  return {
    journal: store,
    limits: { ...ROOM_LIMITS, ...(!rateLimits && unlimited), ...parts.limits },
    log: parts.log,
    notice: "",
    identify: parts.identify,
    async allowNewMatch({ id }) {
      if (!rateLimits) return;
      if ((await store.unfinishedOf(id, MATCHES_PER_PLAYER)).length < MATCHES_PER_PLAYER) return;
      throw new ServerError(
        429,
        `You have ${MATCHES_PER_PLAYER} unfinished matches. End one first.`,
      );
    },
    holdsLease: () => store.holdsLease(),
    mapsOf: (game) => catalog.get(game.name)!.maps,
    think: (game, task) => bots.think(game, catalog.get(game.name)!.url, task),
    async open(opening) {
      const { id, header } = opening.record;
      openings.set(id, opening);
      try {
        await matchMaker.handleCreateRoom(header.game, {}, undefined, id);
      } finally {
        openings.delete(id);
      }
    },
    takeOpening: (id) => openings.get(id),
  };
}
