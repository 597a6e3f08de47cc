import { Refusal } from "../../rules/text/refusal.ts";
import { checkLimits, LIMITS } from "../limits.ts";
import { requireBuilt } from "../loader/catalog.ts";
import { createLog } from "../log.ts";
import type { ServedGames, ServeSettings } from "./settings.ts";
import { startServer } from "../server.ts";
import { hooksIn } from "./application.ts";

export async function serveGames(settings: ServeSettings): Promise<ServedGames> {
  const stray = Object.keys(settings).find((name) => Object.hasOwn(LIMITS, name));
  if (stray) throw new Refusal(`serve(): ${stray} is a limit, so write limits: { ${stray}: … }.`);
  await requireBuilt(settings.games, "serve()");
  const { port = 2567, host = "127.0.0.1", data = "data" } = settings;
  const { service, ...server } = await startServer({
    ...settings,
    port,
    host,
    data: data === false ? undefined : data,
    limits: checkLimits(settings.limits),
    hooks: hooksIn(settings, "serve()"),
    log: createLog(settings.logLevel),
  });
  return {
    url: server.url,
    networkUrl: service.siteInfo.networkUrl,
    port: server.port,
    open: service.open,
    stop: server.stop,
  };
}
