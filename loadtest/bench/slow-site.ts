import { pino } from "pino";
import { chromium, type Browser } from "playwright-core";
import { startServer, type RunningServer } from "../../server/server.ts";
import { findProgram } from "../faults/programs.ts";

/** Serves a game file at 150 ms of round trip, with ±20 ms of jitter each way, and starts Chromium. */
export async function slowSite(game: URL): Promise<{ server: RunningServer; browser: Browser }> {
  const place = { port: 0, host: "127.0.0.1", log: pino({ level: "error" }) };
  const server = await startServer({ ...place, games: [game], latency: 150, jitter: 20 });
  return { server, browser: await chromium.launch({ executablePath: findProgram("chromium") }) };
}
