import { matchMaker, ServerError, type AuthContext } from "@colyseus/core";
import type { Opening } from "../match/match.ts";
import { everyoneAt } from "../match/visitors.ts";
import { createRoomHere } from "../rooms/colyseus/matchmaker.ts";
import { createGuard, type GuardSettings } from "./guard/guard.ts";
import { newId } from "../match/ids.ts";
import { openingOf, rematchOf } from "../rooms/opening.ts";
import { Scheduler } from "../rooms/scheduler.ts";
import { NoSuchRoom, Unanswered } from "../rooms/services.ts";
import type { Application, Log, OpenRoom, Player, RoomServices } from "../rooms/services.ts";
import { systemTime } from "../rooms/system-time.ts";
import { addressKeyOf } from "./http/address-limits.ts";
import { within } from "./within.ts";
import type { BotPool } from "./bots/pool.ts";
import type { Catalog } from "./loader/catalog.ts";
import type { Limits } from "./limits.ts";
import type { Store } from "../store/store.ts";

const CALL_MS = 2000;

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
  guarding: GuardSettings;
  redisTrouble?: () => string | undefined;
}

export function createRoomServices(parts: ServiceParts): RoomServices {
  const { store, catalog, bots, limits, application } = parts;
  const rooms = new Map<string, OpenRoom>();
  const openings = new Map<string, Opening>();
  const scheduler = new Scheduler(systemTime);

  async function open(opening: Opening): Promise<void> {
    const { id, header } = opening.record;
    openings.set(id, opening);
    try {
      await createRoomHere(header.game, id);
    } finally {
      openings.delete(id);
    }
  }

  const services: RoomServices = {
    ...application,
    clock: systemTime,
    scheduler,
    guard: createGuard(scheduler, parts.guarding),
    journal: store,
    limits,
    rooms,
    log: parts.log,
    notice: "",
    identify: parts.identify,
    addressOf: ({ req }) => addressKeyOf(req),
    async allowNewMatch({ id }, address) {
      if (store.trouble() !== undefined) {
        throw new ServerError(503, "The server cannot save matches just now. Try again.");
      }
      const cause = await store.overAllowance({ id, address });
      if (cause) throw new ServerError(429, cause);
    },
    holdsLease: () => store.holdsLease(),
    trouble() {
      const [ofStore, ofRedis] = [store.trouble(), parts.redisTrouble?.()];
      if (ofStore !== undefined) return `The store cannot be written: ${ofStore}.`;
      return ofRedis === undefined ? undefined : `Redis is away: ${ofRedis}.`;
    },
    outage() {
      if (store.trouble() !== undefined) return "store";
      return parts.redisTrouble?.() === undefined ? undefined : "redis";
    },
    mapsOf: (game) => catalog.get(game.name)!.maps,
    think(game, task, wanted, { id, creator }) {
      function present(): string[] {
        const room = rooms.get(id);
        return room ? everyoneAt(room.driver.match) : [];
      }
      return bots.think(game, task, wanted, { present, creator });
    },
    async create(wanted) {
      const id = newId();
      await open(await openingOf(services, id, wanted));
      return id;
    },
    resume: open,
    async rematch(last, plan) {
      const { game } = catalog.get(last.header.game) ?? {};
      return services.create(await rematchOf(services, game, last, plan));
    },
    async call(id, method, args, ms = CALL_MS) {
      if ((await services.wake(id)) === "closed") throw new NoSuchRoom(id);
      const room = rooms.get(id) as Record<string, (...given: unknown[]) => unknown> | undefined;
      const calling = room
        ? within(ms, Promise.resolve(room[method](...args)))
        : matchMaker.remoteRoomCall(id, method as never, args, ms);
      return calling.catch((cause: unknown) => {
        throw new Unanswered(id, { cause });
      }) as never;
    },
    wake: (id) => parts.waking().wake(id),
    tablesOf: (player) => store.tablesOf(player),
    wakeTable: (table) => parts.waking().wakeTable(table),
    takeOpening: (id) => openings.get(id),
  };
  return services;
}
