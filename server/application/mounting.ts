import { matchMaker, Server } from "@colyseus/core";
import type { Request, Router } from "express";
import { Refusal } from "../../rules/text/refusal.ts";
import { createAddressLimiter } from "../http/address-limits.ts";
import { oneAnswerAtATime } from "../http/pipelining.ts";
import { checkLimits, SOCKET_LIMITS } from "../limits.ts";
import { requireBuilt } from "../loader/catalog.ts";
import { createLog } from "../log.ts";
import type { MountedGames, MountSettings } from "./settings.ts";
import { createService } from "../service.ts";
import { hooksIn } from "./application.ts";

export async function mountGames(settings: MountSettings): Promise<MountedGames> {
  const { app, server, path = "/games", games, data = "data", fsync, maps, site } = settings;
  if (!(server instanceof Server)) {
    throw new TypeError(
      "mount() needs the Server of the same @colyseus/core as Roomwright's, imported as an ES module: see `npm ls @colyseus/core`",
    );
  }
  const limits = checkLimits(settings.limits);
  const foreign = SOCKET_LIMITS.find((name) => name in limits);
  if (foreign) {
    throw new Refusal(`limits.${foreign}: under mount() the connections are the application's.`);
  }
  await requireBuilt(games, "mount()");
  const log = createLog(settings.logLevel);
  const hooks = hooksIn(settings, "mount()");
  const { publicAddress } = server.options;
  await matchMaker.onReady;
  const limiter = createAddressLimiter(limits, log, {
    addressOf: (request) => (request as Request).ip,
    trusts: () => false,
    adviceOn: (proxy) => `name ${proxy} in Express's "trust proxy"`,
  });
  const service = await createService(
    { games, data, fsync, maps, site, hooks, limits, publicAddress },
    limiter,
    log,
  );
  // Matchmaking is below the path too, so that one address is all that a client needs.
  (app as Router).use(path, oneAnswerAtATime, (request, response, next) => {
    if (service.isForApi(request)) service.api(request, response);
    else service.pages(request, response, next);
  });
  await service.recover();
  return { open: service.open, stop: () => service.stop() };
}
