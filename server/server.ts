import { createServer } from "node:http";
import { matchMaker, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import express, { type RequestHandler } from "express";
import { newId, newRecord, type CreateSettings } from "../rooms/admission.ts";
import type { Guest } from "../schema/protocol.ts";
import { listen, localUrl, networkUrl } from "./addresses.ts";
import { answerErrors } from "./http-errors.ts";
import { createLog, type Logger } from "./log.ts";
import { matchmakingRoutes } from "./matchmaking.ts";
import { createService, type Service, type ServiceSettings } from "./service.ts";

const FRAME_BYTES = 4096;
/** A socket that answers none of two pings is closed. */
const PING_MS = 10_000;

export interface ServerSettings extends ServiceSettings {
  port: number;
  host: string;
  /** Origins of other sites whose pages may use the API and matchmaking. */
  allowOrigin?: string[];
  log?: Logger;
}

export interface MatchPlan extends Pick<CreateSettings, "options" | "seed" | "private"> {
  /** The match is never abandoned for want of players. */
  standing?: boolean;
  /** Starts it at once, with no seats. */
  start?: boolean;
}

export interface RunningServer {
  url: string;
  port: number;
  service: Service;
  colyseus: Server;
  issueGuest(name?: string): Promise<Guest>;
  /** Opens a match that nobody created, and resolves to its id. */
  openMatch(game: string, plan?: MatchPlan): Promise<string>;
  /** Lets go of all matches, which the next server on this store takes up. */
  stop(): Promise<void>;
}

/** Colyseus keeps its matchmaker in globals, so a process runs one server at a time. */
export async function startServer(settings: ServerSettings): Promise<RunningServer> {
  const log = settings.log ?? createLog();
  const service = await createService(settings, log);

  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const app = express()
    .disable("x-powered-by")
    // The port is taken first, so that a clash is found before any match is touched.
    .use((_request, _response, next) => void opened.then(next))
    .use(["/api", "/matchmake"], allowOrigins(settings.allowOrigin ?? []))
    .use(matchmakingRoutes(), answerErrors(log))
    .use(service.router);
  const http = createServer(app);
  const transport = new WebSocketTransport({
    server: http,
    maxPayload: FRAME_BYTES,
    pingInterval: PING_MS,
  });
  const colyseus = new Server({
    transport,
    publicAddress: settings.publicAddress,
    greet: false,
    gracefullyShutdown: false,
    logger: colyseusLogger(log),
  });

  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    await colyseus.gracefullyShutdown(false);
    http.closeAllConnections();
    await service.stop();
  }

  let port: number;
  try {
    await matchMaker.onReady;
    port = await listen(http, settings.port, settings.host, "--port");
    await matchMaker.accept();
    await service.recover();
  } catch (error) {
    await stop();
    throw error;
  }
  service.siteInfo.networkUrl = networkUrl(settings.host, port);
  open();

  return {
    url: localUrl(settings.host, port),
    port,
    service,
    colyseus,
    issueGuest: (name) => service.guests.issue(name),
    async openMatch(name, { standing, start, ...plan } = {}) {
      const { host, catalog } = service;
      const record = newRecord(host, catalog.get(name)!.game, newId(), plan);
      if (standing) record.standing = true;
      await host.open({ record, steps: start ? [{ type: "start" }] : [] });
      return record.id;
    },
    stop: () => (stopping ??= stop()),
  };
}

function allowOrigins(origins: string[]): RequestHandler {
  return (request, response, next) => {
    const { origin } = request.headers;
    if (origin === undefined || !origins.includes(origin)) return next();
    response.vary("Origin").set({
      "Access-Control-Allow-Origin": origin,
      // The Colyseus SDK asks with credentials, though tokens travel in a header.
      "Access-Control-Allow-Credentials": "true",
      "Access-Control-Allow-Headers": "Authorization, Content-Type",
      "Access-Control-Allow-Methods": "GET, POST, PATCH",
    });
    if (request.method === "OPTIONS") response.sendStatus(204);
    else next();
  };
}

/** Colyseus reports every bad frame as an error, and any client can send one. */
function colyseusLogger(log: Logger): object {
  const quiet = (...parts: unknown[]): void => log.debug({ from: "colyseus" }, parts.join(" "));
  const warn = (...parts: unknown[]): void => log.warn({ from: "colyseus" }, parts.join(" "));
  return { trace: quiet, debug: quiet, info: quiet, error: quiet, warn };
}
