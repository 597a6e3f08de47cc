import { RateLimit } from "./rate-limit.ts";
import type { Player, RoomLimits } from "./services.ts";

/** What a new socket may send whatever its player has spent: enough to join and look round. */
const OPENING_MESSAGES = 10;

export interface Quota {
  readonly messages: RateLimit;
  readonly remarks: RateLimit;
}

/** Each player's rates in one room. They outlast a socket, or a new one would bring a new burst. */
export class Quotas {
  readonly #limits: RoomLimits;
  readonly #byPlayer = new Map<string, Quota>();

  constructor(limits: RoomLimits) {
    this.#limits = limits;
  }

  /** For a new socket. It forgets those who are not `present` and have earned everything back. */
  of(player: string, present: readonly { player: Player }[]): Quota {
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
    return quota;
  }
}
