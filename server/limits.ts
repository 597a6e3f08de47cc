import { ROOM_LIMITS, type RoomLimits } from "../rooms/limits.ts";
import { Refusal } from "../rules/refusal.ts";

/** An address is an IPv4 address, or an IPv6 network of 56 bits. */
export interface AddressLimits {
  /** Direct TCP connections. A browser opens up to six beside its socket. */
  connectionsPerAddress: number;
  socketsPerAddress: number;
  /** To the API and to matchmaking. */
  requestsPerMinute: number;
  /** Requests that may create a match. */
  matchesPerMinute: number;
  guestsPerMinute: number;
}

export interface Limits extends RoomLimits, AddressLimits {
  /** Unfinished ones. */
  matchesPerPlayer: number;
  /** A match that no server could run ends after servers have run for this long. */
  setAsideMs: number;
  /** A socket that answers no ping is closed within this time. */
  silentMs: number;
}

export const LIMITS: Limits = {
  ...ROOM_LIMITS,
  connectionsPerAddress: 2000,
  socketsPerAddress: 500,
  requestsPerMinute: 12_000,
  matchesPerMinute: 600,
  guestsPerMinute: 300,
  matchesPerPlayer: 100,
  setAsideMs: 14 * 86_400_000,
  silentMs: 24_000,
};

/** What `--no-rate-limits` lifts. Limits on sizes stay, since they bound memory. */
const LIFTED: Partial<Limits> = {
  messagesPerSecond: Infinity,
  remarksPerSecond: Infinity,
  connectionsPerAddress: Infinity,
  socketsPerAddress: Infinity,
  requestsPerMinute: Infinity,
  matchesPerMinute: Infinity,
  guestsPerMinute: Infinity,
  matchesPerPlayer: Infinity,
};

/** Node's timers take no more. */
const MAX_VALUE = 0x7fff_ffff;

export interface LimitSettings {
  rateLimits?: boolean;
  limits?: Partial<Limits>;
}

export function limitsOf({ rateLimits = true, limits }: LimitSettings): Limits {
  return { ...LIMITS, ...(!rateLimits && LIFTED), ...limits };
}

/** Reads the values of `--limit`, each `name=number`. */
export function parseLimits(texts: string[]): Partial<Limits> {
  return Object.fromEntries(
    texts.map((text) => {
      const [name, digits = ""] = text.split(/=(.*)/);
      if (!Object.hasOwn(LIMITS, name)) {
        const names = Object.keys(LIMITS).join(", ");
        throw new Refusal(`--limit ${text}: there is no such limit. Choose from: ${names}.`);
      }
      const value = /^\d+$/.test(digits) ? Number(digits) : NaN;
      if (value >= 1 && value <= MAX_VALUE) return [name, value];
      throw new Refusal(`--limit ${text}: write ${name}=N, with N from 1 to ${MAX_VALUE}.`);
    }),
  );
}
