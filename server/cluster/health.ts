import { messageOf } from "../../rules/text/refusal.ts";
import type { Presence, RedisClient } from "./redis.ts";

/** Counted in checks, and not timed, so that a busy process does not take itself for deaf. */
const MAX_UNHEARD = 3;
const KEY_SECONDS = 10;

interface RedisHealth {
  /** Why Redis cannot be used, while it cannot. */
  trouble(): string | undefined;
  /** Call it once a second. */
  check(): Promise<void>;
}

/**
 * A replica, a Redis that is out of memory or forbids scripts, and a connection that was silently
 * dropped all let PING succeed. So each check does what the cluster needs: it writes, sends itself
 * a message, and uses the listings.
 */
export async function watchRedis(
  redis: RedisClient,
  presence: Presence,
  self: string,
  probeListings: () => Promise<void>,
): Promise<RedisHealth> {
  const name = `roomwright:health:${self}`;
  let failure: string | undefined;
  let unheard = 0;
  await presence.subscribe(name, () => (unheard = 0));

  function trouble(): string | undefined {
    if (failure !== undefined) return failure;
    if (!presence.isConnected) return "no connection";
    return unheard >= MAX_UNHEARD ? "its messages do not reach this process" : undefined;
  }

  async function check(): Promise<void> {
    if (!presence.isConnected) return;
    if (unheard > 0 && unheard % MAX_UNHEARD === 0) presence.reconnectSubscriber();
    try {
      await redis.set(name, "", "EX", KEY_SECONDS);
      unheard++;
      await redis.publish(name, "0");
      await probeListings();
      failure = undefined;
    } catch (error) {
      failure = messageOf(error);
      // After a failover the same address leads to the new primary, but only for a new connection.
      if (/^READONLY|timed out/.test(failure)) redis.disconnect(true);
    }
  }

  return { trouble, check };
}
