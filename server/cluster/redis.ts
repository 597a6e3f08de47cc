import { once } from "node:events";
import { RedisPresence } from "@colyseus/redis-presence";
import { Redis } from "ioredis";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";

const RETRY_MS = 250;
const ANSWER_TIMEOUT_MS = 2000;

/** While Redis is away, commands fail at once and nothing queues. */
export async function connectRedis(url: string): Promise<{ redis: Redis; presence: Presence }> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Refusal("--redis must be a URL such as redis://127.0.0.1:6379.");
  }
  const redis = new Redis(url, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // The presence subscribes again to what it wants now, and not to what it wanted then.
    autoResubscribe: false,
    commandTimeout: ANSWER_TIMEOUT_MS,
    // A connection that is given up as dead would not answer a goodbye either.
    disconnectTimeout: RETRY_MS,
    retryStrategy: () => RETRY_MS,
  });
  const presence = new Presence(redis);
  try {
    await presence.connect();
    return { redis, presence };
  } catch (error) {
    presence.shutdown();
    redis.disconnect();
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new Refusal(`Redis at ${new URL(url).host} cannot be used: ${cause}.`);
  }
}

/**
 * Colyseus's Redis presence, for a Redis that may be away. Colyseus calls these methods without
 * handling their failure. What they miss is made good once Redis is back, or times out.
 */
export class Presence extends RedisPresence {
  constructor(redis: Redis) {
    super(redis);
    // The stock listeners log each attempt to reconnect. The cluster logs an outage once.
    for (const client of [this.pub, this.sub])
      client.removeAllListeners("error").on("error", () => {});
  }

  async connect(): Promise<void> {
    await Promise.all([once(this.pub, "ready"), once(this.sub, "ready")]);
  }

  get isConnected(): boolean {
    return this.pub.status === "ready" && this.sub.status === "ready";
  }

  /** It subscribes again to everything once it is back. */
  reconnectSubscriber(): void {
    this.sub.disconnect(true);
  }

  override subscribe(...args: Parameters<RedisPresence["subscribe"]>): Promise<this> {
    return super.subscribe(...args).catch(() => this);
  }

  override unsubscribe(...args: Parameters<RedisPresence["unsubscribe"]>): Promise<this> {
    return super.unsubscribe(...args).catch(() => this);
  }

  override publish(topic: string, data: unknown): Promise<void> {
    return super.publish(topic, data).catch(() => {});
  }

  override hset(key: string, field: string, value: string): Promise<boolean> {
    return super.hset(key, field, value).catch(() => false);
  }

  override hdel(key: string, field: string): Promise<boolean> {
    return super.hdel(key, field).catch(() => false);
  }

  override hincrbyex(...args: Parameters<RedisPresence["hincrbyex"]>): Promise<number> {
    return super.hincrbyex(...args).catch(() => 1);
  }

  /** Leaves the shared connection to its maker. */
  override shutdown(): void {
    this.sub.disconnect();
  }
}
