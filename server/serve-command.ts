import { BUILT_IN_GAMES } from "./catalog.ts";
import { parseLimits } from "./limits.ts";
import { createLog } from "./log.ts";
import { startServer, type ServerSettings } from "./server.ts";

export interface ServeFlags extends Omit<ServerSettings, "games" | "log"> {
  game?: string[];
  limit?: string[];
  logLevel: string;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const log = createLog(flags.logLevel);
  const games = [BUILT_IN_GAMES, ...(flags.game ?? [])];
  const limits = parseLimits(flags.limit ?? []);
  const adminPassword = process.env.ROOMWRIGHT_ADMIN_PASSWORD;
  const server = await startServer({ ...flags, games, limits, adminPassword, log });
  // Colyseus leaves some promises unhandled, and one must not take every match down with it.
  process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  onStopSignal(() => server.stop());

  const { networkUrl } = server.service.siteInfo;
  console.log(`Roomwright is at ${server.url}`);
  if (networkUrl) console.log(`On your network: ${networkUrl}`);
  if (server.adminUrl) console.log(`For the operator: ${server.adminUrl}`);
}

/** Stops cleanly on the first signal. A second one ends the process at once, which is safe too. */
export function onStopSignal(stop: () => Promise<void>): void {
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.once(signal, () => void stop().then(() => process.exit(0)));
  }
}
