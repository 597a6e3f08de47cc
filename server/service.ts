import { existsSync } from "node:fs";
import type { IncomingMessage, RequestListener } from "node:http";
import { matchMaker } from "@colyseus/core";
import compression from "compression";
import { Router } from "express";
import { wakeOnJoin } from "../rooms/colyseus/matchmaker.ts";
import { defineGameRoom } from "../rooms/define-room.ts";
import type { RoomServices } from "../rooms/services.ts";
import { messageOf, Refusal } from "../rules/text/refusal.ts";
import type { SiteInfo } from "../schema/api.ts";
import { rememberingAccounts } from "./accounts.ts";
import { followAccounts, publishAccount } from "./jobs/account-news.ts";
import { apiRoutes, HEALTH, type ApiParts } from "./http/api.ts";
import { connectHooks, type Hooked } from "./application/application.ts";
import type { Hooks, Open } from "./application/hooks.ts";
import { createOpen } from "./application/open.ts";
import { createBotPool } from "./bots/pool.ts";
import { startBackgroundJobs } from "./jobs/background-jobs.ts";
import { loadCatalog, redrawCatalog, type Catalog, type GameSource } from "./loader/catalog.ts";
import { RELOAD_TAG, reloadRoutes } from "./dev/reload.ts";
import { openLibrary, type Library } from "./loader/library.ts";
import { serveBuildFiles } from "./loader/site-files.ts";
import { createGuests, type Guests } from "./http/guests.ts";
import type { AddressLimiter } from "./http/address-limits.ts";
import { dispatcher } from "./http/dispatch.ts";
import { answerErrors } from "./http/errors.ts";
import { linkPreviews } from "./http/link-previews.ts";
import { senderOf } from "./http/route.ts";
import { limitsOf, type LimitSettings } from "./limits.ts";
import { FROM_SOURCES } from "./package.ts";
import type { Logger } from "./log.ts";
import { createModeration, type Moderation } from "./admin/moderation.ts";
import { createRecovery, logSetAside } from "./jobs/recovery.ts";
import { createProjector } from "./replays/projector.ts";
import { createRoomServices, type Identify } from "./room-services.ts";
import { checkFrontGame, siteOf, type SiteSettings } from "./http/site-settings.ts";
import { securityHeaders, siteRoutes } from "./http/site.ts";
import { openStore } from "../store/open.ts";
import type { Store, StoreSettings } from "../store/store.ts";
import { createWaking, type Waking } from "./jobs/waking.ts";
import { startWitness } from "./guard/witness.ts";

const API = /^\/(api|matchmake)([/?]|$)/i;

export interface ServiceSettings extends Omit<StoreSettings, "allowance">, LimitSettings {
  games: GameSource[];
  /** A folder of maps, offered beside those that the games ship. */
  maps?: string;
  hooks?: Hooks;
  /** Matches that ended longer ago are deleted. By default all are kept. */
  keepDays?: number;
  redisTrouble?: ApiParts["redisTrouble"];
  newestListings?: ApiParts["newestListings"];
  /** A string is the folder of another build. */
  site?: SiteSettings | string | false;
  publicAddress?: string;
  /** In development: the dev page works, and pages reload when a server with another boot id answers. */
  devBoot?: string;
}

/** Everything of Roomwright but the HTTP server and the Colyseus server that carry it. */
export interface Service {
  roomServices: RoomServices;
  store: Store;
  catalog: Catalog;
  library: Library;
  guests: Guests;
  moderation: Moderation;
  hooks: Hooked;
  open: Open;
  /** Whether a request is for `api`. Any other is for `pages`. */
  isForApi(request: IncomingMessage): boolean;
  api: RequestListener;
  pages: Router;
  /** What `GET /api/site` says. */
  siteInfo: Omit<SiteInfo, "notice" | "stalled">;
  /** In development, when only views have changed: builds them again, and has pages reload. */
  redraw(boot: string): Promise<void>;
  /** Takes up the stored matches. Call it once Colyseus's matchmaker is set up. */
  recover(): Promise<void>;
  /** Call it once Colyseus has closed the rooms. */
  stop(): Promise<void>;
}

export async function createService(
  settings: ServiceSettings,
  limiter: AddressLimiter,
  log: Logger,
): Promise<Service> {
  const mapFolder = settings.maps === undefined ? undefined : { path: settings.maps, log };
  const site = siteOf(settings.site);
  // A checkout whose site is not built has no page to draw a game on.
  const drawn = !FROM_SOURCES || (site !== undefined && existsSync(site.folder));
  const catalog = await loadCatalog(settings.games, { maps: mapFolder, drawn });
  if (site) checkFrontGame(site, [...catalog.keys()]);
  const limits = limitsOf(settings);
  const opened = await openStore({
    ...settings,
    allowance: limits,
    onLost: (id) => recovery.lose(id),
    onDamage: (id, reason) => logSetAside(log, id, reason),
  });
  const own = settings.database === undefined ? rememberingAccounts(opened) : opened;
  const hooks = connectHooks(settings.hooks ?? {}, own, limits, log);
  const { store } = hooks;
  const lasting = (settings.data ?? settings.database) !== undefined;
  const library = await openLibrary({
    catalog,
    store,
    lasting,
    development: settings.devBoot !== undefined,
    guard: () => services.guard,
  }).catch(async (error: unknown) => {
    await store.shutdown();
    throw new Refusal(`The store cannot keep the games' builds: ${messageOf(error)}`);
  });
  const guests = createGuests(store, (account) => publishAccount(account, log));
  const bots = createBotPool(log);
  const projector = createProjector(log, library);
  const moderation = createModeration(store);
  const identify: Identify = async (token, context) =>
    moderation.screen(await (hooks.identify ?? guests.verify)(token, context));
  const { redisTrouble } = settings;
  const witness = lasting ? startWitness(settings, log) : undefined;
  const services = createRoomServices({
    store,
    catalog,
    bots,
    log,
    identify,
    limits,
    redisTrouble,
    guarding: { running: witness?.running, gathers: settings.fsync },
    application: hooks.forRooms,
    waking: () => waking,
  });
  const recovery = createRecovery({ services, store, library, moderation });
  const waking: Waking = createWaking(services, store, recovery);
  const stopWakingOnJoin = wakeOnJoin(waking.wake);
  for (const { game } of catalog.values()) defineGameRoom(services, game);

  let stopJobs: (() => Promise<void>) | undefined;
  let stopFollowing: (() => void) | undefined;
  let { devBoot } = settings;
  const siteInfo = {
    development: devBoot !== undefined,
    ownLogin: hooks.identify !== undefined,
  };
  const ownGuests = hooks.identify ? undefined : guests;
  services.rename = ownGuests?.rename;
  const previews = linkPreviews(
    catalog,
    store,
    hooks.identify && ((request) => senderOf(request, services)),
  );
  const workshop =
    devBoot === undefined
      ? Router()
      : (await import("../tools/dev/routes.ts")).devRoutes(
          services,
          catalog,
          settings.data ?? "data",
        );
  const headers = securityHeaders(
    (settings.publicAddress ?? redisTrouble) !== undefined,
    site?.allowFrame,
  );
  const routes = apiRoutes({
    services,
    store,
    catalog,
    library,
    projector,
    limits,
    limiter,
    redisTrouble,
    guests: ownGuests,
    newestListings: settings.newestListings,
    site: () => siteInfo,
  });
  const pages = Router()
    .use((_request, response, next) => {
      response.set(headers).removeHeader("X-Powered-By");
      next();
    }, compression())
    .get(HEALTH.path, (_request, response) => {
      const cause = services.trouble();
      response.status(cause ? 503 : 200).json({ ok: !cause, trouble: cause });
    })
    .use("/api/dev", workshop)
    .use(serveBuildFiles(library.file), devBoot ? reloadRoutes(() => devBoot!) : [])
    .use(site ? siteRoutes(site, previews, devBoot && RELOAD_TAG) : Router())
    .use(answerErrors(log));

  return {
    roomServices: services,
    store,
    catalog,
    library,
    guests,
    moderation,
    hooks,
    open: createOpen(services, catalog, moderation),
    isForApi: ({ url = "" }) =>
      API.test(url) && !(devBoot !== undefined && url.startsWith("/api/dev/")),
    api: dispatcher(routes, { services, limiter, headers, silentMs: limits.silentMs }),
    pages,
    siteInfo,
    async redraw(boot) {
      await redrawCatalog(catalog);
      devBoot = boot;
    },
    async recover() {
      stopFollowing = await followAccounts(services.rooms);
      stopJobs = await startBackgroundJobs({
        ...settings,
        services,
        store,
        limits,
        library,
        recovery,
        waking,
        moderation,
      });
      await hooks.start(redisTrouble === undefined);
    },
    async stop() {
      stopWakingOnJoin();
      stopFollowing?.();
      await Promise.all([stopJobs?.(), recovery.stop()]);
      for (const name of catalog.keys()) matchMaker.removeRoomType(name);
      await Promise.all([bots.stop(), projector.stop()]);
      await hooks.stop();
      witness?.stop();
      await store.shutdown();
    },
  };
}
