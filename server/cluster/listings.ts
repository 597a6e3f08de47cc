import {
  initializeRoomCache,
  LocalDriver,
  type IRoomCache,
  type MatchMakerDriver,
  type SortOptions,
} from "@colyseus/core";
import { LISTINGS_KEY as LISTINGS, PROCESS_CHANNEL } from "../../rooms/colyseus/matchmaker.ts";
import type { Listing } from "../../match/listing.ts";
import { askEveryNode, type RedisClient } from "./redis.ts";

// In cluster mode a script's keys must share a slot. The braces give these that of the listings.
/** A sorted set of lines, each a shelf, a rank and a room id. A shelf is read as a range. */
const INDEX = `{${LISTINGS}}:index`;
/** Each room's lines in the index. */
const LINES = `{${LISTINGS}}:lines`;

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

/** How many open rooms a query gives. */
const CANDIDATES = 10;
const MAX_FILLED = 9999;
/** No room has this id or this shelf. */
const PROBE = "?";

type Changes = Parameters<MatchMakerDriver["update"]>[1];
type Conditions = Partial<IRoomCache> & { key?: string };

/**
 * A Redis driver for Colyseus, for rooms that move between processes. A stale owner cannot change
 * the new owner's listing, and no room waits for Redis: what a write misses, `reconcile` makes good.
 * The stock driver reads every listing for each quick match. This one keeps an index.
 */
export class Listings implements MatchMakerDriver {
  /** A write has been missed since the last `reconcile`. */
  behind = false;
  /** How many listings the last `reconcile` read. */
  size = 0;

  readonly #redis: RedisClient;
  readonly #holdsLease: () => boolean;
  /** Those of this process's rooms. */
  readonly #own = new Map<string, IRoomCache>();

  constructor(redis: RedisClient, holdsLease: () => boolean) {
    this.#redis = redis;
    this.#holdsLease = holdsLease;
  }

  /** A room has opened, so this process has just created or claimed its match. */
  async persist(listing: IRoomCache): Promise<boolean> {
    this.#own.set(listing.roomId, listing);
    this.#post(listing.roomId, "", listing);
    return true;
  }

  async update(listing: IRoomCache, { $set, $inc }: Changes): Promise<boolean> {
    Object.assign(listing, $set);
    listing.clients += $inc?.clients ?? 0;
    if (this.#own.get(listing.roomId) !== listing) return false;
    this.#post(listing.roomId, listing.processId, listing);
    return true;
  }

  async remove(roomId: string): Promise<boolean> {
    const listing = this.#own.get(roomId);
    this.#own.delete(roomId);
    if (listing) this.#post(roomId, listing.processId);
    // A room that has been fenced out gives no id.
    if (roomId === undefined) this.behind = true;
    return listing !== undefined;
  }

  async has(roomId: string): Promise<boolean> {
    return (await this.#redis.hexists(LISTINGS, roomId)) === 1;
  }

  async findByIds(ids: string[]): Promise<Map<string, IRoomCache>> {
    const texts = ids.length > 0 ? await this.#redis.hmget(LISTINGS, ...ids) : [];
    return new Map(texts.flatMap((text, i) => (text === null ? [] : [[ids[i], parse(text)]])));
  }

  async findOne(conditions: Conditions, sort?: SortOptions): Promise<IRoomCache> {
    const { roomId } = conditions;
    if (roomId === undefined) return (await this.query(conditions, sort))[0];
    return (await this.#reachable((await this.findByIds([roomId])).get(roomId)))[0];
  }

  /**
   * For a game's open rooms with one key, it reads the first few of the index: the most `filled`,
   * and then the oldest. Anything else reads every listing, as only Colyseus's monitor asks for.
   */
  async query(conditions: Conditions, sort?: SortOptions): Promise<IRoomCache[]> {
    const { name, key } = conditions;
    const rooms =
      name !== undefined && key !== undefined && conditions.private === false
        ? await this.#listingsOf(await this.#first(`open ${name} ${key}`, CANDIDATES))
        : (await this.#redis.hvals(LISTINGS)).map(parse);
    return Object.assign(new LocalDriver(), { rooms }).query(conditions, sort);
  }

  /** The `most` newest public matches of each game and phase. */
  async newest(games: string[], most: number): Promise<IRoomCache[]> {
    const shelves = games.flatMap((game) => [`listed ${game} lobby`, `listed ${game} playing`]);
    const lines = await Promise.all(shelves.map((shelf) => this.#last(shelf, most)));
    return this.#listingsOf(lines.flat());
  }

  /** The `most` newest rooms, private ones too, and how many there are in all. */
  async census(most: number): Promise<{ rooms: IRoomCache[]; count: number }> {
    const [lines, count] = await Promise.all([this.#last("all", most), this.#redis.hlen(LISTINGS)]);
    return { rooms: await this.#listingsOf(lines), count };
  }

  /** Each room removes its own listing, and the living remove those of the dead. */
  async cleanup(): Promise<void> {}

  async clear(): Promise<void> {
    await this.#redis.del(LISTINGS, INDEX, LINES);
  }

  async shutdown(): Promise<void> {
    await this.#redis.quit().catch(() => this.#redis.disconnect());
  }

  /** Writes and reads as rooms and matchmaking do, and leaves nothing. Rejects if Redis refuses. */
  async probe(): Promise<void> {
    await this.#script(PROBE, "", "", [PROBE]);
    await Promise.all([
      this.#first(PROBE, 1),
      this.#last(PROBE, 1),
      this.findByIds([PROBE]),
      this.#script(PROBE, "", "", []),
    ]);
  }

  /** Finds out cheaply whether Redis has lost the listings, as it does when it runs out of memory. */
  async spotCheck(): Promise<void> {
    const [id] = this.#own.keys();
    if (id !== undefined && !(await this.has(id)) && this.#own.has(id)) this.behind = true;
  }

  /** Lists this process's rooms as they are, and removes listings that have no room, or rejects. */
  async reconcile(self: string, living: () => Promise<Set<string>>): Promise<void> {
    this.behind = false;
    try {
      const [stored, indexed] = await Promise.all([
        this.#redis.hgetall(LISTINGS),
        this.#redis.zrange(INDEX, 0, -1).then((lines) => new Set(lines)),
      ]);
      // Asked second, so that a process which has listed anything is among them.
      const processes = await living();
      const writes: Promise<void>[] = [];
      for (const [id, listing] of this.#own) {
        const isListed =
          stored[id] === JSON.stringify(listing) &&
          linesOf(listing).every((line) => indexed.has(line));
        if (listing.roomId !== id) this.#own.delete(id);
        else if (!isListed) writes.push(this.#write(id, "", listing));
      }
      const all = Object.entries(stored);
      this.size = all.length;
      for (const [id, text] of all) {
        if (this.#own.has(id)) continue;
        const { processId } = JSON.parse(text) as IRoomCache;
        if (processId === self || !processes.has(processId))
          writes.push(this.#write(id, processId));
      }
      await Promise.all(writes);
    } catch (error) {
      this.behind = true;
      throw error;
    }
  }

  /** Nothing, if its process has left Redis: Colyseus would wait two seconds for its answer. */
  async #reachable(listing: IRoomCache | undefined): Promise<IRoomCache[]> {
    if (!listing) return [];
    if (this.#own.has(listing.roomId)) return [listing];
    const channel = PROCESS_CHANNEL + listing.processId;
    const counts = await askEveryNode(this.#redis, (node) => node.pubsub("NUMSUB", channel));
    return counts.some(([, listeners]) => listeners) ? [listing] : [];
  }

  #first(shelf: string, most: number): Promise<string[]> {
    const [from, to] = rangeOf(shelf);
    return this.#redis.zrangebylex(INDEX, from, to, "LIMIT", 0, most);
  }

  #last(shelf: string, most: number): Promise<string[]> {
    const [from, to] = rangeOf(shelf);
    return this.#redis.zrevrangebylex(INDEX, to, from, "LIMIT", 0, most);
  }

  /** The listings that lines of the index stand for. A line that has none is removed. */
  async #listingsOf(lines: string[]): Promise<IRoomCache[]> {
    const ids = lines.map((line) => line.slice(line.lastIndexOf(" ") + 1));
    const found = await this.findByIds(ids);
    for (const id of ids) if (!found.has(id)) this.#post(id, "nobody");
    return [...found.values()];
  }

  /** Writes, and does not wait. If that fails, `reconcile` tries again and tells the cause. */
  #post(id: string, onlyOf: string, listing?: IRoomCache): void {
    this.#write(id, onlyOf, listing).catch(() => (this.behind = true));
  }

  /** Without a listing, removes it. With `onlyOf`, leaves another process's listing alone. */
  async #write(id: string, onlyOf: string, listing?: IRoomCache): Promise<void> {
    if (!this.#holdsLease()) this.behind = true;
    else if (listing) await this.#script(id, onlyOf, JSON.stringify(listing), linesOf(listing));
    else await this.#script(id, onlyOf, "", []);
  }

  #script(id: string, onlyOf: string, text: string, lines: string[]): Promise<unknown> {
    return this.#redis.eval(WRITE, 3, LISTINGS, INDEX, LINES, id, onlyOf, text, lines.join("\n"));
  }
}

function parse(text: string): IRoomCache {
  return initializeRoomCache(JSON.parse(text) as IRoomCache);
}

function linesOf(listing: IRoomCache): string[] {
  const metadata = (listing.metadata ?? {}) as Partial<Listing["metadata"]> & { filled?: number };
  const { key, listed, filled = 0 } = metadata;
  const line = (shelf: string, ...rank: number[]): string =>
    [shelf, ...rank.map((part) => String(part).padStart(15, "0")), listing.roomId].join(" ");
  const createdAt = Number(listing.createdAt);
  const lines = [line("all", createdAt)];
  if (listed) lines.push(line(`listed ${listed.game} ${listed.phase}`, listed.createdAt));
  if (key && !listing.private && !listing.locked) {
    lines.push(line(`open ${listing.name} ${key}`, MAX_FILLED - filled, createdAt));
  }
  return lines;
}

/** "!" is the character after the space. */
function rangeOf(shelf: string): [from: string, to: string] {
  return [`[${shelf} `, `(${shelf}!`];
}
