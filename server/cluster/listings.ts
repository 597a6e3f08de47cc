import {
  initializeRoomCache,
  LocalDriver,
  type IRoomCache,
  type SortOptions,
} from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import type { Redis } from "ioredis";
import { LISTINGS_KEY as LISTINGS, PROCESS_CHANNEL } from "../../rooms/colyseus/matchmaker.ts";
import type { Listing } from "../../rooms/seats/listing.ts";

/** A sorted set of lines, each a shelf, a date and a room id. A shelf is read as a range. */
const INDEX = "roomwright:index";
/** Each room's lines in the index. */
const LINES = "roomwright:lines";

/** Arguments: room id, the process whose listing alone may change or "", the listing or "", lines. */
const WRITE = `
  local id, listing = ARGV[1], redis.call("hget", KEYS[1], ARGV[1])
  if listing and ARGV[2] ~= "" and not string.find(listing, '"processId":"' .. ARGV[2] .. '"', 1, true) then
    return 0
  end
  for line in string.gmatch(redis.call("hget", KEYS[3], id) or "", "[^\\n]+") do
    redis.call("zrem", KEYS[2], line)
  end
  for line in string.gmatch(ARGV[4], "[^\\n]+") do redis.call("zadd", KEYS[2], 0, line) end
  if ARGV[4] == "" then redis.call("hdel", KEYS[3], id) else redis.call("hset", KEYS[3], id, ARGV[4]) end
  if ARGV[3] == "" then return redis.call("hdel", KEYS[1], id) end
  return redis.call("hset", KEYS[1], id, ARGV[3])`;

/** More than one, since a line may have outlived its listing. */
const CANDIDATES = 5;

type Changes = Parameters<RedisDriver["update"]>[1];
type Conditions = Partial<IRoomCache> & { key?: string };

/**
 * Colyseus's Redis driver, for rooms that move between processes. A stale owner cannot change
 * the new owner's listing, and no room waits for Redis: what a write misses, `reconcile` makes good.
 * The stock driver reads every listing for each quick match. This one keeps an index.
 */
export class Listings extends RedisDriver {
  /** A write has been missed since the last `reconcile`. */
  behind = false;
  /** How many listings the last `reconcile` read. */
  size = 0;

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
    this.#write(listing.roomId, "", listing);
    return true;
  }

  override async update(listing: IRoomCache, { $set, $inc }: Changes): Promise<boolean> {
    Object.assign(listing, $set);
    listing.clients += $inc?.clients ?? 0;
    if (this.#own.get(listing.roomId) !== listing) return false;
    this.#write(listing.roomId, listing.processId, listing);
    return true;
  }

  override async remove(roomId: string): Promise<boolean> {
    const listing = this.#own.get(roomId);
    this.#own.delete(roomId);
    if (listing) this.#write(roomId, listing.processId);
    // A room that has been fenced out gives no id.
    if (roomId === undefined) this.behind = true;
    return listing !== undefined;
  }

  /** By id, or the oldest room that quick match may fill. Anything else reads every listing. */
  override async findOne(conditions: Conditions, sort?: SortOptions): Promise<IRoomCache> {
    const { roomId, name, key } = conditions;
    if (roomId !== undefined) return (await this.#reachable(await super.findOne(conditions)))[0];
    if (key === undefined) return (await this.query(conditions, sort))[0];
    const [from, to] = rangeOf(`open ${name} ${key}`);
    const lines = await this.#redis.zrangebylex(INDEX, from, to, "LIMIT", 0, CANDIDATES);
    return select(await this.#listingsOf(lines), conditions, sort)[0];
  }

  /** Reads every listing. Only the operator asks for that. */
  override async query(conditions: Conditions, sort?: SortOptions): Promise<IRoomCache[]> {
    return select((await this.#redis.hvals(LISTINGS)).map(parse), conditions, sort);
  }

  /** The `most` newest public matches of each game and phase. */
  async newest(games: string[], most: number): Promise<IRoomCache[]> {
    const shelves = games.flatMap((game) => [`listed ${game} lobby`, `listed ${game} playing`]);
    const lines = shelves.map((shelf) => {
      const [from, to] = rangeOf(shelf);
      return this.#redis.zrevrangebylex(INDEX, to, from, "LIMIT", 0, most);
    });
    return this.#listingsOf((await Promise.all(lines)).flat());
  }

  /** Each room removes its own listing, and the living remove those of the dead. */
  override async cleanup(): Promise<void> {}

  override async shutdown(): Promise<void> {
    await this.#redis.quit().catch(() => this.#redis.disconnect());
  }

  /** Finds out cheaply whether Redis has lost the listings, as it does when it runs out of memory. */
  async spotCheck(): Promise<void> {
    const [id] = this.#own.keys();
    if (id !== undefined && !(await this.has(id)) && this.#own.has(id)) this.behind = true;
  }

  /** Lists this process's rooms as they are, and removes every listing that has no room. */
  async reconcile(self: string, living: () => Promise<Set<string>>): Promise<void> {
    this.behind = false;
    try {
      const [stored, indexed] = await Promise.all([
        this.#redis.hgetall(LISTINGS),
        this.#redis.zrange(INDEX, 0, -1).then((lines) => new Set(lines)),
      ]);
      // Asked second, so that a process which has listed anything is among them.
      const processes = await living();
      for (const [id, listing] of this.#own) {
        if (listing.roomId !== id) this.#own.delete(id);
        else if (stored[id] !== JSON.stringify(listing)) this.#write(id, "", listing);
        else if (linesOf(listing).some((line) => !indexed.has(line))) this.#write(id, "", listing);
      }
      const all = Object.entries(stored);
      this.size = all.length;
      for (const [id, text] of all) {
        if (this.#own.has(id)) continue;
        const { processId } = JSON.parse(text) as IRoomCache;
        if (processId === self || !processes.has(processId)) this.#write(id, processId);
      }
    } catch (error) {
      this.behind = true;
      throw error;
    }
  }

  /** Nothing, if its process has left Redis: Colyseus would wait two seconds for its answer. */
  async #reachable(listing: IRoomCache | undefined): Promise<IRoomCache[]> {
    if (!listing) return [];
    if (this.#own.has(listing.roomId)) return [listing];
    const [, listeners] = await this.#redis.pubsub("NUMSUB", PROCESS_CHANNEL + listing.processId);
    return listeners ? [listing] : [];
  }

  /** The listings that lines of the index stand for. A line that has none is removed. */
  async #listingsOf(lines: string[]): Promise<IRoomCache[]> {
    const ids = lines.map((line) => line.slice(line.lastIndexOf(" ") + 1));
    const found = await this.findByIds(ids);
    for (const id of ids) if (!found.has(id)) this.#write(id, "nobody");
    return [...found.values()];
  }

  /** Without a listing, removes it. With `onlyOf`, leaves another process's listing alone. */
  #write(id: string, onlyOf: string, listing?: IRoomCache): void {
    if (!this.#holdsLease()) return void (this.behind = true);
    const [text, lines] = listing ? [JSON.stringify(listing), linesOf(listing)] : ["", []];
    this.#redis
      .eval(WRITE, 3, LISTINGS, INDEX, LINES, id, onlyOf, text, lines.join("\n"))
      .catch(() => (this.behind = true));
  }
}

function parse(text: string): IRoomCache {
  return initializeRoomCache(JSON.parse(text) as IRoomCache);
}

function select(rooms: IRoomCache[], conditions: Conditions, sort?: SortOptions): IRoomCache[] {
  return Object.assign(new LocalDriver(), { rooms }).query(conditions, sort);
}

function linesOf(listing: IRoomCache): string[] {
  const { key, listed } = (listing.metadata ?? {}) as Partial<Listing["metadata"]>;
  const line = (shelf: string, date: number): string =>
    `${shelf} ${String(date).padStart(15, "0")} ${listing.roomId}`;
  const lines = listed ? [line(`listed ${listed.game} ${listed.phase}`, listed.createdAt)] : [];
  if (!key || listing.private || listing.locked) return lines;
  return [...lines, line(`open ${listing.name} ${key}`, Number(listing.createdAt))];
}

/** "!" is the character after the space. */
function rangeOf(shelf: string): [from: string, to: string] {
  return [`[${shelf} `, `(${shelf}!`];
}
