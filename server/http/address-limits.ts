import type { IncomingMessage, ServerResponse } from "node:http";
import { isIPv4, type Socket } from "node:net";
import type { Writable } from "node:stream";
import { ServerError } from "@colyseus/core";
import { ipKeyGenerator, rateLimit } from "express-rate-limit";
import ipaddr from "ipaddr.js";
import proxyaddr from "proxy-addr";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { AddressLimits } from "../limits.ts";
import type { Logger } from "../log.ts";
import { passing, type Stage } from "./middleware.ts";

const OWN_NETWORKS = new Set(["loopback", "private", "uniqueLocal"]);
const KEY = Symbol("address key");

type Keyed = IncomingMessage & { [KEY]?: string };

/** The limits that hold for each address. */
export interface AddressLimiter {
  /** What a request counts against. */
  keyOf(request: IncomingMessage): string;
  /** Each counts a request, and rejects past its limit. A limit that is lifted has none. */
  perMinute: Partial<Record<"requests" | "guests" | "matches", Stage>>;
  /** Each counts a connection until it closes, or returns false if its address has too many. */
  admitsConnection(connection: Socket): boolean;
  /** A long poll counts as a socket, for as long as its response is open. */
  admitsSocket(request: IncomingMessage, open: Socket | ServerResponse): boolean;
}

/** Whose word counts for where a request comes from. */
interface Proxies {
  addressOf(request: IncomingMessage): string | undefined;
  trusts(address: string): boolean;
  /** How to have this one trusted. */
  adviceOn(proxy: string): string;
}

/** `X-Forwarded-For` counts only from these addresses and networks. */
export function trustedProxies(proxies = ["loopback"]): Proxies {
  try {
    const isProxy = proxyaddr.compile(proxies.filter((proxy) => proxy !== "none"));
    return {
      addressOf: (request) => proxyaddr(request, isProxy),
      trusts: (address) => isProxy(address, 0),
      adviceOn: (proxy) => `add --trust-proxy ${proxy}`,
    };
  } catch (error) {
    const advice = 'Give an address, a network such as 10.0.0.0/8, "loopback" or "none".';
    throw new Refusal(`--trust-proxy: ${messageOf(error)}. ${advice}`);
  }
}

/** What a request has been counted against, if it came through a limiter. */
export function addressKeyOf(request: unknown): string | undefined {
  return (request as Keyed | undefined)?.[KEY];
}

/** A limit that is left out does not hold. */
export function createAddressLimiter(
  limits: Partial<AddressLimits>,
  log: Logger,
  proxies: Proxies,
): AddressLimiter {
  let mayWarn = Number.isFinite(
    limits.requestsPerMinute ?? limits.matchesPerMinute ?? limits.guestsPerMinute,
  );
  /** Only a sender on this network is named, so that no visitor can have themselves recommended. */
  function warnOfProxy(request: IncomingMessage): void {
    const { remoteAddress = "" } = request.socket;
    if (!mayWarn || proxies.addressOf(request) !== remoteAddress) return;
    const sender = ipaddr.isValid(remoteAddress) && ipaddr.process(remoteAddress);
    if (!sender || !OWN_NETWORKS.has(sender.range())) return;
    mayWarn = false;
    const proxy = sender.toString();
    const trust = proxies.trusts(proxy) ? "" : `, and ${proxies.adviceOn(proxy)}`;
    const advice = `If it is a proxy, have it set X-Forwarded-For${trust}`;
    log.warn({}, `all who come through ${proxy} share one address's limits. ${advice}`);
  }

  function keyOf(request: Keyed): string {
    if (request[KEY] !== undefined) return request[KEY];
    const address = proxies.addressOf(request) ?? "";
    const forwarded = request.headers["x-forwarded-for"] as string | undefined;
    if (forwarded && !forwarded.endsWith(address)) warnOfProxy(request);
    return (request[KEY] = networkOf(address));
  }

  function perMinute(limit = Infinity, what: string): Stage | undefined {
    if (limit === Infinity) return undefined;
    return passing(
      rateLimit({
        windowMs: 60_000,
        limit,
        keyGenerator: keyOf,
        validate: false,
        handler(request, _response, next) {
          warnOfProxy(request);
          next(new ServerError(429, `Too many ${what} from your address. Wait a minute.`));
        },
      }),
    );
  }

  const connections = openCounter(limits.connectionsPerAddress);
  const sockets = openCounter(limits.socketsPerAddress);
  return {
    keyOf,
    perMinute: {
      requests: perMinute(limits.requestsPerMinute, "requests"),
      guests: perMinute(limits.guestsPerMinute, "new guests"),
      matches: perMinute(limits.matchesPerMinute, "new matches"),
    },
    admitsConnection(connection) {
      const { remoteAddress = "" } = connection;
      return proxies.trusts(remoteAddress) || connections(networkOf(remoteAddress), connection);
    },
    admitsSocket: (request, open) => sockets(keyOf(request), open),
  };
}

function networkOf(address: string): string {
  if (isIPv4(address)) return address;
  return ipaddr.isValid(address) ? ipKeyGenerator(ipaddr.process(address).toString()) : "";
}

function openCounter(limit = Infinity): (key: string, connection: Writable) => boolean {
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
