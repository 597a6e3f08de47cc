import type { IRoomCache } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import type { Redis } from "ioredis";

/** The hash in which Colyseus's driver keeps its listings, by room id. */
const KEY = "roomcaches";

/** Arguments: room id, process id, and the new listing or "" to remove it. */
const CHANGE_UNLESS_ANOTHERS = `
  local listing = redis.call("hget", KEYS[1], ARGV[1])
  if listing and not string.find(listing, '"processId":"' .. ARGV[2] .. '"', 1, true) then return 0 end
  if ARGV[3] == "" then return redis.call("hdel", KEYS[1], ARGV[1]) end
  return redis.call("hset", KEYS[1], ARGV[1], ARGV[3])`;

type Changes = Parameters<RedisDriver["update"]>[1];

/**
 * Colyseus's Redis driver, for rooms that move between processes. A stale owner cannot change the
 * new owner's listing, and no room waits for Redis: what a write misses, `reconcile` makes good.
 */
export class Listings extends RedisDriver {
  /** A write has been missed since the last `reconcile`. */
  behind = false;

  readonly #redis: Redis;
  readonly #holdsLease: () => boolean;
  /** Those of this process's rooms. */
  readonly #own = new Map<string, IRoomCache>();

  constructor(redis: Redis, holdsLease: () => boolean) {
    super(redis);
    this.#redis = redis;
    this.#holdsLease = holdsLease;
  }

  /** A room has opened, so this process has just created or claimed its match. */
  override async persist(listing: IRoomCache): Promise<boolean> {
    this.#own.set(listing.roomId, listing);
    this.#write(() => super.persist(listing));
    return true;
  }

  override async update(listing: IRoomCache, { $set, $inc }: Changes): Promise<boolean> {
    Object.assign(listing, $set);
    listing.clients += $inc?.clients ?? 0;
    if (this.#own.get(listing.roomId) !== listing) return false;
    this.#write(() => this.#change(listing, JSON.stringify(listing)));
    return true;
  }

  override async remove(roomId: string): Promise<boolean> {
    const listing = this.#own.get(roomId);
    this.#own.delete(roomId);
    if (listing) this.#write(() => this.#change(listing, ""));
    // A room that has been fenced out gives no id.
    if (roomId === undefined) this.behind = true;
    return listing !== undefined;
  }

  override query(...args: Parameters<RedisDriver["query"]>): Promise<IRoomCache[]> {
    return this.#read(super.query(...args));
  }

  override findOne(...args: Parameters<RedisDriver["findOne"]>): Promise<IRoomCache> {
    return this.#read(super.findOne(...args));
  }

  /** Each room removes its own listing, and the living remove those of the dead. */
  override async cleanup(): Promise<void> {}

  override async shutdown(): Promise<void> {
    await this.#redis.quit().catch(() => this.#redis.disconnect());
  }

  /** Lists this process's rooms as they are, and removes every listing that has no room. */
  async reconcile(self: string, living: () => Promise<Set<string>>): Promise<void> {
    this.behind = false;
    try {
      const stored = await this.#redis.hgetall(KEY);
      // Asked second, so that a process which has listed anything is among them.
      const processes = await living();
      for (const [id, listing] of this.#own) {
        if (listing.roomId !== id) this.#own.delete(id);
        else if (stored[id] !== JSON.stringify(listing)) this.#write(() => super.persist(listing));
      }
      for (const [id, text] of Object.entries(stored)) {
        if (this.#own.has(id)) continue;
        const listing = JSON.parse(text) as IRoomCache;
        if (listing.processId === self || !processes.has(listing.processId)) {
          this.#write(() => this.#change(listing, ""));
        }
      }
    } catch (error) {
      this.behind = true;
      throw error;
    }
  }

  #write(write: () => Promise<unknown>): void {
    if (this.#holdsLease()) write().catch(() => (this.behind = true));
    else this.behind = true;
  }

  async #read<Value>(reading: Promise<Value>): Promise<Value> {
    try {
      return await reading;
    } catch (error) {
      // The stock driver shares a read among callers, and would share a failed one for ever.
      this["_concurrentRoomCacheRequest"] = undefined;
      this["_roomCacheRequestByName"] = {};
      throw error;
    }
  }

  #change({ roomId, processId }: IRoomCache, text: string): Promise<unknown> {
    return this.#redis.eval(CHANGE_UNLESS_ANOTHERS, 1, KEY, roomId, processId, text);
  }
}
