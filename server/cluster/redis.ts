import { once } from "node:events";
import { RedisPresence } from "@colyseus/redis-presence";
import { Cluster, Redis, type ClusterNode } from "ioredis";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";

const RETRY_MS = 250;
const ANSWER_TIMEOUT_MS = 2000;

/** While Redis is away, commands fail at once and nothing queues. */
const OPTIONS = {
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  // The presence subscribes again to what it wants now, and not to what it wanted then.
  autoResubscribe: false,
  commandTimeout: ANSWER_TIMEOUT_MS,
  // A connection that is given up as dead would not answer a goodbye either.
  disconnectTimeout: RETRY_MS,
};

export type RedisClient = Redis | Cluster;

/** The URL names a server, or any node of a Redis in cluster mode. */
export async function connectRedis(
  url: string,
): Promise<{ redis: RedisClient; presence: Presence }> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Refusal("--redis must be a URL such as redis://127.0.0.1:6379.");
  }
  const opened: RedisClient[] = [];
  async function open<Client extends RedisClient>(client: Client): Promise<Client> {
    opened.push(client);
    // Each attempt to reconnect is an error. The cluster logs an outage once.
    await once(
      client.on("error", () => {}),
      "ready",
    );
    return client;
  }
  try {
    const named = await open(new Redis(url, { ...OPTIONS, retryStrategy: () => RETRY_MS }));
    const nodes = await nodesBehind(named);
    // A cluster of one node redirects nobody, and does not know its own address.
    if (nodes.length < 2) {
      // Redis refuses the ready check on a connection that subscribes.
      const subscriber = await open(named.duplicate({ enableReadyCheck: false }));
      return { redis: named, presence: new Presence(named, subscriber) };
    }
    named.disconnect();
    const redis = await open(clusterOf(named, nodes));
    return { redis, presence: new Presence(redis, await open(redis.duplicate())) };
  } catch (error) {
    for (const client of opened) client.disconnect();
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new Refusal(`Redis at ${new URL(url).host} cannot be used: ${cause}.`);
  }
}

/** Whether Redis has answered with an error, as opposed to not answering. */
export function isRefusedByRedis(error: unknown): boolean {
  return error instanceof Error && error.name === "ReplyError";
}

/** None, if the server is not in cluster mode. */
async function nodesBehind(redis: Redis): Promise<ClusterNode[]> {
  const ranges = await redis.cluster("SLOTS").catch((error: unknown) => {
    if (isRefusedByRedis(error)) return [];
    throw error;
  });
  const nodes = ranges.flatMap(([, , ...holders]) => holders);
  return [...new Map(nodes.map(([host, port, id]) => [id, { host, port }])).values()];
}

/** It reconnects through any of the nodes, so the one that the URL names may go. */
function clusterOf({ options }: Redis, nodes: ClusterNode[]): Cluster {
  const { host, port, username, password, tls } = options;
  return new Cluster([{ host, port }, ...nodes], {
    redisOptions: { ...OPTIONS, username, password, tls },
    enableOfflineQueue: false,
    clusterRetryStrategy: () => RETRY_MS,
    // A cluster that is down is reported with its own words, and no late write overtakes a newer one.
    enableReadyCheck: false,
    retryDelayOnClusterDown: 0,
    retryDelayOnFailover: 0,
    // A certificate is for the name, and not for its address.
    dnsLookup: (name, done) => done(null, name),
  });
}

/** A node knows only of its own subscribers. One that does not answer has none that can be reached. */
export async function askEveryNode<Answer>(
  redis: RedisClient,
  ask: (node: Redis) => Promise<Answer>,
): Promise<Answer[]> {
  const nodes = redis instanceof Cluster ? redis.nodes() : [redis];
  const results = await Promise.allSettled(nodes.map(ask));
  const answers = results.flatMap((result) => ("value" in result ? [result.value] : []));
  if (answers.length > 0) return answers;
  throw results.find((result) => "reason" in result)?.reason ?? new Error("no connection");
}

/**
 * Colyseus's Redis presence, for a Redis that may be away. Colyseus calls these methods without
 * handling their failure. What they miss is made good once Redis is back, or times out.
 */
export class Presence extends RedisPresence {
  constructor(publisher: RedisClient, subscriber: RedisClient) {
    // Given a client of another copy of ioredis, it would take that for options, and connect to
    // localhost. So it makes two of its own, which never connect.
    super({ lazyConnect: true });
    this.pub = publisher;
    this.sub = subscriber.on("ready", () => this.resubscribeAll());
  }

  get isConnected(): boolean {
    return this.pub.status === "ready" && this.sub.status === "ready";
  }

  /** It subscribes again to everything once it is back. */
  reconnectSubscriber(): void {
    this.sub.disconnect(true);
  }

  override async channels(pattern = "*"): Promise<string[]> {
    const lists = await askEveryNode(this.pub, (node) => node.pubsub("CHANNELS", pattern));
    return lists.flat() as string[];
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
