import { initializeRoomCache } from "@colyseus/core";
import { Redis } from "ioredis";
import { Listings } from "../../server/cluster/listings.ts";
import { startRedis } from "../faults/services.ts";
import { compare, interleave, type Bench } from "./rows.ts";

const GAMES = ["tictactoe", "oneleft", "blackjack", "nuggets", "wolf"];
const CALLS = 200;
const LISTED = 25;

/** All are public, and half wait in their lobby for strangers. */
async function listed(redis: Redis, size: number): Promise<Listings> {
  const listings = new Listings(redis, () => true);
  for (let n = 0; n < size; n++) {
    const [roomId, game] = [`room${n}`, GAMES[n % GAMES.length]];
    const open = Math.floor(n / GAMES.length) % 2 === 0;
    const seats = ["Ann", "Bob"].map((name) => ({ player: `${name}${n}`, name, bot: false }));
    const match = { id: roomId, game, phase: open ? "lobby" : "playing", seats, createdAt: n };
    const metadata = { key: "key", listed: match };
    await listings.persist(initializeRoomCache({ roomId, name: game, private: !open, metadata }));
    if (n % 1000 === 0) await redis.ping();
  }
  await redis.ping();
  return listings;
}

/** On the wall clock, since the work is shared between this process and Redis. */
async function microseconds(call: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  for (let count = 0; count < CALLS; count++) await call();
  return (1000 * (performance.now() - began)) / CALLS;
}

export const listings: Bench = async ({ laps, short }) => {
  const server = await startRedis();
  const sizes = [short ? 600 : 30_000, 300];
  const clients = sizes.map((_, db) => new Redis(server.url, { db }));
  try {
    const drivers = await Promise.all(sizes.map((size, db) => listed(clients[db], size)));
    const wanted = { name: GAMES[0], key: "key", private: false, locked: false };
    const trials = drivers.map((driver) => async () => ({
      quick: await microseconds(() => driver.findOne(wanted)),
      list: await microseconds(() => driver.newest(GAMES, LISTED)),
    }));
    const results = await interleave(trials, laps);
    const among = `among ${sizes[0].toLocaleString("en-US")} matches in Redis`;
    const terms = { unit: "µs", baseline: "among 300", target: 1.2 };
    return [
      compare(results, "quick", { work: `Finding a quick match ${among}`, ...terms }),
      compare(results, "list", { work: `Reading the public lists ${among}`, ...terms }),
    ];
  } finally {
    for (const client of clients) client.disconnect();
    await server.remove();
  }
};
