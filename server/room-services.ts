import { ServerError, type AuthContext } from "@colyseus/core";
import { createRoomHere } from "../rooms/colyseus/matchmaker.ts";
import { systemClock } from "../rooms/system-time.ts";
import { Scheduler } from "../rooms/scheduler.ts";
import type {
  OpenRoom,
  Application,
  RoomServices,
  Log,
  Opening,
  Player,
} from "../rooms/services.ts";
import type { BotPool } from "./bots/pool.ts";
import type { Catalog } from "./loader/catalog.ts";
import type { Limits } from "./limits.ts";
import type { Store } from "../store/store.ts";

export type Identify = (token: string | undefined, context: AuthContext) => Promise<Player>;

interface ServiceParts {
  store: Store;
  catalog: Catalog;
  bots: BotPool;
  log: Log;
  identify: Identify;
  limits: Limits;
  application: Application;
  waking(): Pick<RoomServices, "wake" | "wakeTable">;
  redisTrouble?: () => string | undefined;
}

export function createRoomServices(parts: ServiceParts): RoomServices {
  const { store, catalog, bots, limits, application } = parts;
  const rooms = new Map<string, OpenRoom>();
  const openings = new Map<string, Opening>();
  return {
    ...application,
    clock: systemClock,
    scheduler: new Scheduler(systemClock),
    journal: store,
    limits,
    rooms,
    log: parts.log,
    notice: "",
    identify: parts.identify,
    async allowNewMatch({ id }) {
      if (store.trouble() !== undefined) {
        throw new ServerError(503, "The server cannot save matches just now. Try again.");
      }
      const most = limits.matchesPerPlayer;
      if (most === Infinity || (await store.unfinishedOf(id, most)).length < most) return;
      throw new ServerError(429, `You have ${most} unfinished matches. End one first.`);
    },
    holdsLease: () => store.holdsLease(),
    trouble() {
      const [ofStore, ofRedis] = [store.trouble(), parts.redisTrouble?.()];
      if (ofStore !== undefined) return `The store cannot be written: ${ofStore}.`;
      return ofRedis === undefined ? undefined : `Redis is away: ${ofRedis}.`;
    },
    storeIsAway: () => store.trouble() !== undefined,
    mapsOf: (game) => catalog.get(game.name)!.maps,
    think(game, task, wanted, { id, creator }) {
      const patrons = { present: () => presentIn(rooms.get(id)), creator };
      return bots.think(game, task, wanted, patrons);
    },
    async open(opening) {
      const { id, header } = opening.record;
      if (application.seatData && "steps" in opening) {
        await Promise.all(
          opening.steps.map(async (step) => {
            if (step.type !== "join" || step.bot) return;
            step.data ??= await application.seatData!(step.player, header.game);
          }),
        );
      }
      openings.set(id, opening);
      try {
        await createRoomHere(header.game, id);
      } finally {
        openings.delete(id);
      }
    },
    wake: (id) => parts.waking().wake(id),
    wakeTable: (table) => parts.waking().wakeTable(table),
    takeOpening: (id) => openings.get(id),
  };
}

/** A seat over HTTP has no socket to show that its player waits, and is taken at its word. */
function presentIn(room: OpenRoom | undefined): string[] {
  if (!room) return [];
  const overHttp = room.runner.machine.state.seats.filter(({ http, out }) => http && !out);
  return [...room.sockets.map(({ player }) => player.id), ...overHttp.map(({ player }) => player)];
}
