import { take } from "../../support/rooms.ts";
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { matchMaker, Protocol } from "@colyseus/core";
import { Redis } from "ioredis";
import { pino } from "pino";
import { WebSocket } from "ws";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { startRelay } from "../../../loadtest/faults/relay.ts";
import { ask, freePort, startPostgres, startRedis } from "../../../loadtest/faults/services.ts";
import type { PostgresService, Service } from "../../../loadtest/faults/services.ts";
import { oneleft } from "../../../games/index.ts";
import { heapUsed } from "../../support/heap.ts";
import { needs } from "../../support/programs.ts";
import { refusalOf, sdkGuest } from "../../support/sdk.ts";
import { spawnServer, testServer, type TestServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";
import { duel } from "./duels.ts";

describe("a process of a cluster", () => {
  needs("redis-server", "postgres", "initdb");
  let redis: Service;
  let postgres: PostgresService;
  let database: string;
  let server: TestServer;
  before(async () => void ([redis, postgres] = await Promise.all([startRedis(), startPostgres()])));
  beforeEach(async () => void (database = await postgres.createDatabase()));
  afterEach(() => server?.stop());
  after(() => Promise.all([redis?.remove(), postgres?.remove()]));

  for (const when of ["before", "after"] as const) {
    it(`counts a move once, and says so, if the connection breaks just ${when} its commit`, async () => {
      const relay = await startRelay(postgres.port);
      const url = database.replace(`:${postgres.port}/`, `:${relay.port}/`);
      server = await testServer({ database: url, redis: redis.url });
      const match = await duel(server.url);
      for (let turn = 0; turn < 7; turn++) {
        // The last move is committed with the result and the ratings, in a longer transaction.
        await Promise.all([
          relay.breakAt(turn < 6 ? "INSERT INTO journal" : "COMMIT", when),
          match.move(),
        ]);
      }
      await match.finish();
      await server.stop();
      relay.close();
    });
  }

  it("is back where it began after 5,000 matches: heap, timers and subscriptions", async function () {
    this.timeout(600_000);
    const limits = { emptyMs: 20, abandonMs: 200 };
    const log = pino({ level: "silent" });
    server = await testServer({ database, redis: redis.url, limits, log });
    const client = new Redis(redis.url, { retryStrategy: () => null });
    const { id, name, token } = await newGuest(server.url);
    const games = [...server.service.catalog.keys()];

    let played = 0;
    async function oneMatch(n: number) {
      const game = games[n % games.length];
      const seat = await matchMaker.create(game, {}, { token, headers: new Headers(), ip: "" });
      const { processId, roomId, sessionId } = seat;
      // Most reserved seats are never used. The SDK is left out, since it keeps memory for each join.
      if (n % 11 === 0) {
        const socket = new WebSocket(`${server.url}/${processId}/${roomId}?sessionId=${sessionId}`);
        const [frame] = await once(socket, "message");
        if (frame[0] === Protocol.JOIN_ROOM) played++;
        return socket.close();
      }
      const room = server.service.roomServices.rooms.get(roomId)!;
      if (n % 2 === 0) await take(room.driver, { type: "join", player: id, name });
      if (n % 3 === 0) await room.halt("stopped");
    }
    async function run(count: number) {
      let next = 0;
      const worker = async () => {
        while (next < count) {
          const n = next++;
          // On a machine too busy to renew the lease in time, a client is told to try again.
          await until(() =>
            oneMatch(n).then(
              () => true,
              (error) => assert.equal(error.code, 503, error),
            ),
          );
        }
      };
      await Promise.all(Array.from({ length: 40 }, worker));
      const open = async () => (await ask(database, `SELECT 1 FROM open_matches`)).length;
      await until(
        async () => matchMaker.stats.local.roomCount === 0 && (await open()) === 0,
        120_000,
      );
      await until(async () => (await client.hlen("roomcaches")) === 0);
    }
    const timers = () =>
      process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
    const channels = async () => (await client.pubsub("CHANNELS")).length;

    const before = { timers: timers(), channels: await channels() };
    await run(300);
    const heap = heapUsed();
    await run(5000);
    await until(async () => (await channels()) === before.channels);
    // The pools of the store and of this test's requests have a few of their own.
    await until(() => timers() <= before.timers + 10);
    // Compiled code accounts for a megabyte or two. One room that stayed takes over 20 kB.
    const growth = heapUsed() - heap;
    console.log(`      the heap grew by ${Math.round(growth / 1000)} kB`);
    assert.ok(growth < 5000 * 500, `the heap grew by ${growth} bytes`);
    assert.equal(server.service.roomServices.rooms.size, 0);
    assert.ok(played > 0);
  });

  it("says which setting is wrong, without a password", async () => {
    const closed = `redis://:hunter2@127.0.0.1:${await freePort()}`;
    await assert.rejects(testServer({ redis: redis.url }), /--redis needs --database/);
    await assert.rejects(testServer({ database, redis: "6379" }), /--redis must be a URL/);
    await assert.rejects(testServer({ database, redis: closed }), ({ message }: Error) => {
      return (
        /^Redis at \S+ cannot be used: .*ECONNREFUSED/.test(message) && !/hunter2/.test(message)
      );
    });
  });
});

describe("a wrong public address", () => {
  let server: TestServer;
  afterEach(() => server?.stop());

  it("is refused at the start if it is no address", async () => {
    for (const publicAddress of ["ws://127.0.0.1:1", "127.0.0.1/games/", "127.0.0.1:port", ""]) {
      await assert.rejects(testServer({ publicAddress }), /public address .* is wrong/);
    }
  });

  it("is named when it leads to another process", async () => {
    const other = await spawnServer();
    server = await testServer({ publicAddress: `127.0.0.1:${other.port}` });
    const guest = await sdkGuest(server.url);
    assert.match(await refusalOf(guest.create("oneleft")), /public address is wrong/);
    await until(() => other.stderr.includes("--public-address"));
    await other.stop();
  });

  it("is named when it leads to no game server", async () => {
    const other = createServer((_request, response) => response.end()).listen(0, "127.0.0.1");
    await once(other, "listening");
    server = await testServer({
      publicAddress: `127.0.0.1:${(other.address() as AddressInfo).port}`,
    });
    const { token } = await newGuest(server.url);
    await assert.rejects(
      connect({ url: server.url, token }).create(oneleft),
      /public address is wrong/,
    );
    other.close();
  });
});
