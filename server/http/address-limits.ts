import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { ServerError } from "@colyseus/core";
import { Router, type RequestHandler, type Response } from "express";
import { ipKeyGenerator, rateLimit } from "express-rate-limit";
import ipaddr from "ipaddr.js";
import proxyaddr from "proxy-addr";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { AddressLimits } from "../limits.ts";
import type { Logger } from "../log.ts";

const OWN_NETWORKS = new Set(["loopback", "private", "uniqueLocal"]);

/** The limits that hold for each address. */
export interface AddressLimiter {
  requests: Router;
  /** What a request counts against. */
  keyOf(request: IncomingMessage): string;
  /** Each counts a connection until it closes, or returns false if its address has too many. */
  admitsConnection(connection: Socket): boolean;
  admitsSocket(request: IncomingMessage): boolean;
}

/** `X-Forwarded-For` counts only from the addresses and networks in `proxies`. */
export function createAddressLimiter(
  limits: AddressLimits,
  log: Logger,
  proxies = ["loopback"],
): AddressLimiter {
  let isProxy: (address: string, hop: number) => boolean;
  try {
    isProxy = proxyaddr.compile(proxies.filter((proxy) => proxy !== "none"));
  } catch (error) {
    const advice = 'Give an address, a network such as 10.0.0.0/8, "loopback" or "none".';
    throw new Refusal(`--trust-proxy: ${messageOf(error)}. ${advice}`);
  }
  const addressOf = (request: IncomingMessage): string => proxyaddr(request, isProxy);
  const connections = openCounter(limits.connectionsPerAddress);
  const sockets = openCounter(limits.socketsPerAddress);
  const trust = (proxy: string): string =>
    isProxy(proxy, 0) ? "" : `, and add --trust-proxy ${proxy}`;
  return {
    requests: limitRequests(limits, addressOf, log, trust).get(
      "/api/matches/:id/turn",
      (request, response, next) => {
        if (!request.query.seconds || sockets(keyOf(addressOf(request)), response)) return next();
        next(new ServerError(429, "Too many sockets and long polls from your address."));
      },
    ),
    keyOf: (request) => keyOf(addressOf(request)),
    admitsConnection(connection) {
      const { remoteAddress = "" } = connection;
      return isProxy(remoteAddress, 0) || connections(keyOf(remoteAddress), connection);
    },
    admitsSocket: (request) => sockets(keyOf(addressOf(request)), request.socket),
  };
}

/** What the limits count a request against, once it has passed them. */
export function addressKeyOf(response: Response): string {
  return response.locals.addressKey as string;
}

/** The same for the request that Colyseus's matchmaking was given, if it came through these limits. */
export function addressKeyOfRequest(request: unknown): string | undefined {
  return (request as { res?: Response } | undefined)?.res?.locals.addressKey as string | undefined;
}

/** A limit that is left out does not hold. `trust` ends the advice about a proxy at an address. */
export function limitRequests(
  limits: Partial<AddressLimits>,
  addressOf: (request: IncomingMessage) => string | undefined,
  log: Logger,
  trust: (proxy: string) => string,
): Router {
  let mayWarn = Number.isFinite(
    limits.requestsPerMinute ?? limits.matchesPerMinute ?? limits.guestsPerMinute,
  );
  /** Only a sender on this network is named, so that no visitor can have themselves recommended. */
  function warnOfProxy(request: IncomingMessage): void {
    const { remoteAddress = "" } = request.socket;
    if (!mayWarn || addressOf(request) !== remoteAddress || !ipaddr.isValid(remoteAddress)) return;
    const sender = ipaddr.process(remoteAddress);
    if (!OWN_NETWORKS.has(sender.range())) return;
    mayWarn = false;
    const proxy = sender.toString();
    const advice = `If it is a proxy, have it set X-Forwarded-For${trust(proxy)}`;
    log.warn({}, `all who come through ${proxy} share one address's limits. ${advice}`);
  }

  function perMinute(limit: number | undefined, what: string): RequestHandler {
    if (limit === undefined || limit === Infinity) return (_request, _response, next) => next();
    return rateLimit({
      windowMs: 60_000,
      limit,
      keyGenerator: (request) => keyOf(addressOf(request)),
      validate: false,
      handler(request, _response, next) {
        warnOfProxy(request);
        next(new ServerError(429, `Too many ${what} from your address. Wait a minute.`));
      },
    });
  }

  return Router()
    .use((request, response, next) => {
      const address = addressOf(request);
      const forwarded = request.get("x-forwarded-for");
      if (forwarded && !forwarded.endsWith(address ?? "")) warnOfProxy(request);
      response.locals.addressKey = keyOf(address);
      next();
    })
    .use(["/api", "/matchmake"], perMinute(limits.requestsPerMinute, "requests"))
    .post("/api/guests", perMinute(limits.guestsPerMinute, "new guests"))
    .post(
      [
        "/api/matches",
        "/api/matches/:id/play-on",
        "/matchmake/create/:game",
        "/matchmake/joinOrCreate/:game",
      ],
      perMinute(limits.matchesPerMinute, "new matches"),
    );
}

function keyOf(address = ""): string {
  return ipaddr.isValid(address) ? ipKeyGenerator(ipaddr.process(address).toString()) : "";
}

function openCounter(limit: number): (key: string, connection: Writable) => boolean {
  const counts = new Map<string, number>();
  return (key, connection) => {
    if (limit === Infinity) return true;
    const count = counts.get(key) ?? 0;
    if (count >= limit || connection.destroyed) return false;
    counts.set(key, count + 1);
    connection.once("close", () => {
      const left = counts.get(key)! - 1;
      if (left === 0) counts.delete(key);
      else counts.set(key, left);
    });
    return true;
  };
}
