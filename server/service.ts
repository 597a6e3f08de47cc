import { matchMaker } from "@colyseus/core";
import compression from "compression";
import { Router } from "express";
import { defineGameRoom } from "../rooms/define-room.ts";
import type { Host, RoomLimits } from "../rooms/host.ts";
import type { SiteInfo } from "../schema/protocol.ts";
import { apiRoutes } from "./api.ts";
import { createBotPool } from "./bot-pool.ts";
import { loadCatalog, type Catalog, type GameSource } from "./catalog.ts";
import { createGuests, type Guests } from "./guests.ts";
import { answerErrors } from "./http-errors.ts";
import { linkPreviews } from "./link-previews.ts";
import type { Logger } from "./log.ts";
import { recoverMatches } from "./recovery.ts";
import { createHost, type Identify } from "./room-host.ts";
import { BUILT_SITE, securityHeaders, siteRoutes } from "./site.ts";
import { openStore } from "./store/open.ts";
import type { Store, StoreSettings } from "./store/store.ts";

export interface ServiceSettings extends StoreSettings {
  games: GameSource[];
  /** A folder of maps, offered beside those that the games ship. */
  maps?: string;
  /** Takes the place of guest tokens. */
  identify?: Identify;
  rateLimits?: boolean;
  limits?: Partial<RoomLimits>;
  /** The folder of the built site. */
  site?: string;
  publicAddress?: string;
}

/** Everything of Roomwright but the HTTP server and the Colyseus server that carry it. */
export interface Service {
  host: Host;
  store: Store;
  catalog: Catalog;
  guests: Guests;
  /** The site and its API. */
  router: Router;
  /** What `GET /api/site` says. */
  siteInfo: Omit<SiteInfo, "notice" | "stalled">;
  /** Takes up the stored matches. Call it once Colyseus's matchmaker is set up. */
  recover(): Promise<void>;
  /** Call it once Colyseus has closed the rooms. */
  stop(): Promise<void>;
}

export async function createService(settings: ServiceSettings, log: Logger): Promise<Service> {
  const catalog = await loadCatalog(settings.games, settings.maps);
  const store = await openStore(settings);
  const guests = await createGuests(store.tokenKey);
  const bots = createBotPool(log);
  const { identify = guests.verify, rateLimits = true, limits } = settings;
  const host = createHost({ store, catalog, bots, log, identify, rateLimits, limits });
  for (const { game } of catalog.values()) defineGameRoom(host, game);

  const siteInfo = { development: false };
  const ownGuests = settings.identify ? undefined : guests;
  const router = Router()
    .use(securityHeaders(settings.publicAddress !== undefined), compression())
    .get("/healthz", (_request, response) => {
      const trouble = store.trouble();
      response.status(trouble ? 503 : 200).json({ ok: !trouble, trouble });
    })
    .use("/api", apiRoutes({ host, store, catalog, guests: ownGuests, site: () => siteInfo }))
    .use(siteRoutes(settings.site ?? BUILT_SITE, linkPreviews(catalog, store)))
    .use(answerErrors(log));

  return {
    host,
    store,
    catalog,
    guests,
    router,
    siteInfo,
    recover: () => recoverMatches(host, store, catalog),
    async stop() {
      for (const name of catalog.keys()) matchMaker.removeRoomType(name);
      await bots.stop();
      await store.shutdown();
    },
  };
}
