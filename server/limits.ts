import { ROOM_LIMITS, type RoomLimits } from "../match/limits.ts";
import { Refusal } from "../rules/text/refusal.ts";

/** An address is an IPv4 address, or an IPv6 network of 56 bits. */
export interface AddressLimits {
  /** Direct TCP connections. A browser opens up to six beside its socket. */
  connectionsPerAddress: number;
  /** WebSockets and long polls. */
  socketsPerAddress: number;
  /** To the API and to matchmaking. */
  requestsPerMinute: number;
  /** Requests that may create a match. */
  matchesPerMinute: number;
  guestsPerMinute: number;
}

/** Long polls that are open at once, in one process. */
export interface PollLimits {
  polls: number;
  pollsPerPlayer: number;
}

/** How long an application's hook may take. */
export interface HookLimits {
  /** `identify` and `seatData`, which a request waits for. */
  joinHookMs: number;
  hookMs: number;
}

/** Those that take a server's own listener and transport. */
export const SOCKET_LIMITS = ["connectionsPerAddress", "socketsPerAddress", "silentMs"] as const;

export interface Limits extends RoomLimits, AddressLimits, PollLimits, HookLimits {
  /** Unfinished ones. */
  matchesPerPlayer: number;
  /** In one day by UTC, of the finished matches that the player created. */
  storedBytesPerPlayer: number;
  storedBytesPerAddress: number;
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
  storedBytesPerPlayer: 200_000_000,
  storedBytesPerAddress: 1_000_000_000,
  setAsideMs: 14 * 86_400_000,
  silentMs: 28_000,
  polls: 10_000,
  pollsPerPlayer: 100,
  joinHookMs: 5000,
  hookMs: 10_000,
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
  storedBytesPerPlayer: Infinity,
  storedBytesPerAddress: Infinity,
};

/** Node's timers take no more, */
const MAX_VALUE = 0x7fff_ffff;
/** but these set none. */
const LARGE = /^(keepMs|invitationMs|storedBytes.*)$/;

function mostOf(name: string): number {
  return LARGE.test(name) ? Number.MAX_SAFE_INTEGER : MAX_VALUE;
}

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
      expectLimit(name, `--limit ${text}`);
      const value = /^\d+$/.test(digits) ? Number(digits) : NaN;
      if (value >= 1 && value <= mostOf(name)) return [name, value];
      throw new Refusal(`--limit ${text}: write ${name}=N, with N from 1 to ${mostOf(name)}.`);
    }),
  );
}

/** The same for an application's settings, where `Infinity` lifts a limit on a rate. */
export function checkLimits(given: Partial<Limits> = {}): Partial<Limits> {
  const limits = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of limits) {
    expectLimit(name, `limits.${name}`);
    if (value === Infinity && name in LIFTED) continue;
    if (Number.isInteger(value) && value >= 1 && value <= mostOf(name)) continue;
    throw new Refusal(`limits.${name}: give a whole number from 1 to ${mostOf(name)}.`);
  }
  return Object.fromEntries(limits);
}

function expectLimit(name: string, place: string): void {
  if (Object.hasOwn(LIMITS, name)) return;
  const names = Object.keys(LIMITS).join(", ");
  throw new Refusal(`${place}: there is no such limit. Choose from: ${names}.`);
}
