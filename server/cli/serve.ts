import { Refusal } from "../../rules/text/refusal.ts";
import { loadHooks } from "../application/hooks-file.ts";
import { BOOT_VARIABLE } from "../dev/reload.ts";
import type { SiteSettings } from "../http/site-settings.ts";
import { BUILT_IN_GAMES, BUILT_IN_NAMES } from "../loader/game-file.ts";
import { parseLimits } from "../limits.ts";
import { captureStandardError, createLog } from "../log.ts";
import { startServer, type ServerSettings } from "../server.ts";

interface ServeFlags extends Omit<ServerSettings, "games" | "hooks" | "log" | "site"> {
  game?: string[];
  hooks?: string;
  limit?: string[];
  builtInGames: boolean;
  dev?: boolean;
  logLevel: string;
  /** A folder, or what `--no-site` or its variable says. */
  site?: string | boolean;
  siteName?: string;
  siteLogo?: string;
  siteStyle?: string;
  frontGame?: string;
  allowFrame?: string[];
}

function siteIn(flags: ServeFlags): SiteSettings | false {
  const { site, siteName: name, siteLogo: logo, siteStyle: style, frontGame, allowFrame } = flags;
  const folder = typeof site === "string" ? site : undefined;
  return site !== false && { name, logo, style, frontGame, allowFrame, folder };
}

export async function serve(flags: ServeFlags): Promise<void> {
  const games = [...(flags.game ?? []), ...(flags.builtInGames ? [BUILT_IN_GAMES] : [])];
  if (games.length === 0)
    throw new Refusal("--no-built-in-games leaves no game. Give --game FILE.");
  if (!flags.dev && (flags.latency || flags.jitter)) {
    throw new Refusal("--latency and --jitter slow every player down, so they need --dev.");
  }
  const devBoot = flags.dev ? process.env[BOOT_VARIABLE] : undefined;
  if (flags.dev && devBoot === undefined) {
    const { supervise } = await import("../../tools/dev/supervisor.ts");
    return onStopSignal(await supervise(flags, games));
  }
  // A supervisor that is killed must not leave its server holding the port.
  if (flags.dev) process.once("disconnect", () => process.exit(1));

  const log = createLog(flags.logLevel);
  const limits = parseLimits(flags.limit ?? []);
  const hooks = flags.hooks === undefined ? undefined : await loadHooks(flags.hooks, log);
  const adminPassword = process.env.ROOMWRIGHT_ADMIN_PASSWORD;
  const development = flags.dev && { devBoot, rateLimits: false };
  const server = await startServer({
    ...flags,
    ...development,
    games,
    site: siteIn(flags),
    hooks,
    limits,
    adminPassword,
    log,
  });
  if (!flags.dev) captureStandardError(log);
  // Colyseus leaves some promises unhandled, and one must not take every match down with it.
  process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  onStopSignal(() => server.stop());
  if (flags.dev) {
    process.on("message", (boot: string) => void server.service.redraw(boot));
    process.send!("ready");
  }

  const { siteInfo, catalog } = server.service;
  console.log(`Roomwright is at ${server.url}`);
  if (siteInfo.networkUrl) console.log(`On your network: ${siteInfo.networkUrl}`);
  if (server.adminUrl) console.log(`For the operator: ${server.adminUrl}`);
  for (const { info } of flags.dev && flags.site !== false ? catalog.values() : []) {
    if (!BUILT_IN_NAMES.includes(info.name))
      console.log(`The dev page of ${info.title}: ${server.url}/dev/${info.name}`);
  }
}

/** Stops cleanly on the first signal. A second one ends the process at once, which is safe too. */
function onStopSignal(stop: () => Promise<void>): void {
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.once(signal, () => void stop().then(() => process.exit(0)));
  }
}
