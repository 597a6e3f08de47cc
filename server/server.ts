import {
  createServer,
  type IncomingMessage,
  type Server as HttpServer,
  type ServerResponse,
} from "node:http";
import type { Socket } from "node:net";
import { matchMaker, Server } from "@colyseus/core";
import express from "express";
import { ScreenedTransport } from "../rooms/colyseus/transport.ts";
import { Refusal } from "../rules/text/refusal.ts";
import type { Guest } from "../schema/api.ts";
import type { OpenSettings } from "./application/hooks.ts";
import { listen, localUrl, networkUrl } from "./http/addresses.ts";
import { createAddressLimiter, trustedProxies } from "./http/address-limits.ts";
import { limitsOf } from "./limits.ts";
import { createLog, type Logger } from "./log.ts";
import { allowOrigins } from "./http/origins.ts";
import { oneAnswerAtATime } from "./http/pipelining.ts";
import { createService, type Service, type ServiceSettings } from "./service.ts";
import { screenSockets } from "./http/sockets.ts";

const HTTP_TIMEOUTS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  // A load balancer keeps a connection for 60 s, and gives a 502 if this end closes it first.
  keepAliveTimeout: 75_000,
  connectionsCheckingInterval: 5000,
};

export interface ServerSettings extends ServiceSettings {
  port: number;
  host: string;
  /** Origins of other sites whose pages may use the API and matchmaking. */
  allowOrigin?: string[];
  /** The addresses or networks of proxies whose `X-Forwarded-For` counts. Default: loopback. */
  trustProxy?: string[];
  /** A Redis URL, which makes this process one of a cluster. It takes `database` too. */
  redis?: string;
  /** Serves the operator's pages and the metrics. It takes `adminPassword` too. */
  adminPort?: number;
  /** Default: loopback. */
  adminHost?: string;
  adminPassword?: string;
  /** Milliseconds added to each socket's round trip, and the most that each way varies by. */
  latency?: number;
  jitter?: number;
  log?: Logger;
}

export interface RunningServer {
  url: string;
  port: number;
  adminUrl?: string;
  service: Service;
  colyseus: Server;
  issueGuest(name?: string): Promise<Guest>;
  /** Opens a public match with nobody in it, and resolves to its id. */
  openMatch(game: string, plan?: Partial<OpenSettings>): Promise<string>;
  /** Lets go of all matches, which the next server on this store takes up. */
  stop(): Promise<void>;
}

/** Colyseus keeps its matchmaker in globals, so a process runs one server at a time. */
export async function startServer(settings: ServerSettings): Promise<RunningServer> {
  const log = settings.log ?? createLog();
  checkSettings(settings);
  const limits = limitsOf(settings);
  const limiter = createAddressLimiter(limits, log, trustedProxies(settings.trustProxy));
  const { redis, adminPort, adminPassword, adminHost = "127.0.0.1" } = settings;
  const cluster =
    redis === undefined
      ? undefined
      : await (await import("./cluster/cluster.ts")).joinCluster(redis);
  const inCluster = cluster && {
    owner: cluster.owner,
    redisTrouble: cluster.trouble,
    suspects: cluster.suspects,
    newestListings: cluster.newestListings,
  };
  const service = await createService({ ...settings, ...inCluster }, limiter, log).catch(
    async (error) => {
      await cluster?.stop();
      throw error;
    },
  );

  const pages = express().disable("x-powered-by").use(service.pages);
  const shareWithOrigins = allowOrigins(settings.allowOrigin ?? [], log);
  let open!: () => void;
  // The port is taken first, so that a clash is found before any match is touched.
  let opening: Promise<void> | undefined = new Promise<void>((resolve) => (open = resolve)).then(
    () => (opening = undefined),
  );
  function serve(request: IncomingMessage, response: ServerResponse): void {
    function answer(): void {
      if (!service.isForApi(request)) pages(request, response);
      else shareWithOrigins(request, response, () => service.api(request, response));
    }
    if (opening) return void opening.then(() => serve(request, response));
    const turn = service.roomServices.scheduler.turn(limiter.keyOf(request));
    if (turn) void turn.then(answer);
    else answer();
  }
  const http = createServer(HTTP_TIMEOUTS, (request, response) =>
    oneAnswerAtATime(request, response, () => serve(request, response)),
  ).on("connection", (connection: Socket) => {
    if (!limiter.admitsConnection(connection)) connection.destroy();
  });

  const { latency = 0, jitter = 0 } = settings;
  if (latency + jitter > 0) (await import("./dev/latency.ts")).addLatency(http, latency, jitter);

  let colyseus: Server | undefined;
  let admin: HttpServer | undefined;
  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    // First, so that a proxy sends what is new to the other processes.
    http.close();
    admin?.close().closeAllConnections();
    await colyseus?.gracefullyShutdown(false);
    http.closeAllConnections();
    await cluster?.stop();
    await service.stop();
  }

  let port: number;
  let adminUrl: string | undefined;
  try {
    port = await listen(http, settings.port, settings.host, "--port");
    http.on("error", (error) => log.error({ err: error }, "cannot accept a connection"));
    const screen = screenSockets(limiter, service.roomServices);
    const transport = new ScreenedTransport(http, limits.silentMs, screen);
    if (adminPort !== undefined) {
      admin = (await import("./admin/admin.ts")).createAdminServer(
        service,
        adminPassword!,
        cluster?.census,
      );
      adminUrl = localUrl(adminHost, await listen(admin, adminPort, adminHost, "--admin-port"));
    }
    const ownUrl = networkUrl(settings.host, port) ?? localUrl(settings.host, port);
    colyseus = new Server({
      transport,
      publicAddress: settings.publicAddress ?? (cluster && new URL(ownUrl).host),
      selectProcessIdToCreateRoom: async () => matchMaker.processId,
      ...cluster?.colyseus,
      greet: false,
      gracefullyShutdown: false,
      logger: colyseusLogger(log),
    });
    // Leases say who is alive. Colyseus's checks would unlist the rooms of a process that is slow.
    matchMaker.setHealthChecksEnabled(false);
    await matchMaker.accept();
    await cluster?.start(service);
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
    adminUrl,
    service,
    colyseus,
    issueGuest: async (name) => service.guests.issue(name),
    openMatch: async (game, plan) =>
      (await service.open({ game, players: [], private: false, ...plan })).id,
    stop: () => (stopping ??= stop()),
  };
}

function checkSettings(settings: ServerSettings): void {
  const { redis, database, adminPort, adminPassword, publicAddress, keepDays = 0 } = settings;
  // A null from a file of settings would count as no days, and delete every finished match.
  if (!(Number.isFinite(keepDays) && keepDays >= 0)) {
    throw new Refusal("keepDays must be a number from 0 up. Leave it out to keep every match.");
  }
  if (redis !== undefined && database === undefined) {
    throw new Refusal("--redis needs --database: the processes of a cluster share one PostgreSQL.");
  }
  if (adminPort !== undefined && !adminPassword) {
    throw new Refusal("--admin-port needs a password in ROOMWRIGHT_ADMIN_PASSWORD.");
  }
  if (publicAddress === undefined) return;
  if (!/^[^\s/?#@]+(\/[^\s/?#]+)*$/.test(publicAddress) || !URL.canParse(`ws://${publicAddress}`)) {
    throw new Refusal(
      `The public address "${publicAddress}" is wrong. Give --public-address HOST:PORT or HOST/PATH, with no scheme and no final slash.`,
    );
  }
}

/** Colyseus reports every bad frame as an error, and any client can send one. */
function colyseusLogger(log: Logger): object {
  const quiet = (...parts: unknown[]): void => log.debug({ from: "colyseus" }, parts.join(" "));
  const warn = (...parts: unknown[]): void => log.warn({ from: "colyseus" }, parts.join(" "));
  return { trace: quiet, debug: quiet, info: quiet, error: quiet, warn };
}
