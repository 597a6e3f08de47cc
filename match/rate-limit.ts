import type { RoomLimits } from "./limits.ts";

/** A rate with a burst, kept as the time at which all that was taken will have been earned. */
export class RateLimit {
  readonly #intervalMs: number;
  readonly #burstMs: number;
  #earnedAt = 0;

  constructor(perSecond: number, burst: number) {
    this.#intervalMs = 1000 / perSecond;
    this.#burstMs = (burst - 1) * this.#intervalMs;
  }

  /** How long until one more may be taken; 0 or less if now. */
  waitMs(now = performance.now()): number {
    return this.#earnedAt - this.#burstMs - now;
  }

  spend(now = performance.now()): void {
    this.#earnedAt = Math.max(this.#earnedAt, now) + this.#intervalMs;
  }

  isFull(now = performance.now()): boolean {
    return this.#earnedAt <= now;
  }

  /** Whether more than `count` have been taken and not yet earned back. */
  owesMoreThan(count: number, now = performance.now()): boolean {
    return this.#earnedAt - now > count * this.#intervalMs;
  }

  /** Forgives enough for `count` to be taken at once. */
  ensure(count: number, now = performance.now()): void {
    this.#earnedAt = Math.min(this.#earnedAt, now + this.#burstMs - (count - 1) * this.#intervalMs);
  }

  take(now = performance.now()): boolean {
    if (this.waitMs(now) > 0) return false;
    this.spend(now);
    return true;
  }
}

/** What a new socket may send whatever its player has spent: enough to join and look round. */
const OPENING_MESSAGES = 10;

/** Each line goes to every socket, so all who watch together may say only so many times what one may. */
const WATCHERS_REMARKS = 10;

export interface Quota {
  readonly messages: RateLimit;
  readonly remarks: Pick<RateLimit, "take">;
}

/** Each player's rates in one room. They outlast a socket, or a new one would bring a new burst. */
export class Quotas {
  readonly #limits: RoomLimits;
  readonly #byPlayer = new Map<string, Record<keyof Quota, RateLimit>>();
  #watchers: RateLimit | undefined;

  constructor(limits: RoomLimits) {
    this.#limits = limits;
  }

  /** For a new socket. It forgets those who are not `present` and have earned everything back. */
  of(player: string, present: readonly { player: { id: string } }[], watches = false): Quota {
    const kept = new Set(present.map((socket) => socket.player.id));
    for (const [other, { messages, remarks }] of this.#byPlayer) {
      if (!kept.has(other) && messages.isFull() && remarks.isFull()) this.#byPlayer.delete(other);
    }
    const limits = this.#limits;
    const quota = this.#byPlayer.get(player) ?? {
      messages: new RateLimit(limits.messagesPerSecond, limits.messageBurst),
      remarks: new RateLimit(limits.remarksPerSecond, limits.remarkBurst),
    };
    this.#byPlayer.set(player, quota);
    quota.messages.ensure(OPENING_MESSAGES);
    if (!watches) return quota;
    const all = (this.#watchers ??= new RateLimit(
      WATCHERS_REMARKS * limits.remarksPerSecond,
      limits.remarkBurst,
    ));
    return { ...quota, remarks: { take: () => quota.remarks.take() && all.take() } };
  }
}
