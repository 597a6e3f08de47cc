import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import net, { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { mock } from "node:test";
import { initializeRoomCache } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import { Redis } from "ioredis";
import { freePort, startPostgres, startRedis } from "../../../loadtest/faults/services.ts";
import type { Service } from "../../../loadtest/faults/services.ts";
import { Listings } from "../../../server/cluster/listings.ts";
import { Presence } from "../../../server/cluster/redis.ts";
import { needs } from "../../support/programs.ts";
import { refusalOf, sdkGuest } from "../../support/sdk.ts";
import { testServer, type TestServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";
import { duel, health } from "./duels.ts";

function listing(n: number, { open = false, phase = "playing", processId = "p", filled = 0 } = {}) {
  const listed = { id: `r${n}`, game: "duel", phase, createdAt: n };
  const metadata = { key: "k", listed, filled };
  const fields = { roomId: `r${n}`, createdAt: new Date(n), private: !open };
  return initializeRoomCache({ name: "duel", processId, metadata, ...fields });
}

describe("Redis", () => {
  needs("redis-server", "postgres", "initdb");
  let redis: Service;
  let client: Redis;
  before(async () => {
    redis = await startRedis();
    client = new Redis(redis.url);
  });
  after(() => (client?.disconnect(), redis?.remove()));

  describe("holds listings", () => {
    beforeEach(() => client.flushall());

    const quickMatch = { name: "duel", key: "k", private: false, locked: false };
    const ids = (rooms: { roomId: string }[]) => rooms.map(({ roomId }) => roomId);

    it("where the stock driver reads them", async () => {
      await new Listings(client, () => true).persist(listing(1));
      assert.deepEqual(ids(await new RedisDriver(client).query({})), ["r1"]);
    });

    it("so that quick match and the lists read as much of 3,000 as of 300", async () => {
      const listings = new Listings(client, () => true);
      await listings.persist(listing(1, { open: true, phase: "lobby" }));
      const bytes: number[] = [];
      for (const [from, to] of [
        [1000, 1300],
        [1300, 4000],
      ]) {
        for (let n = from; n < to; n++) await listings.persist(listing(n));
        await client.ping();
        const before = client.stream.bytesRead;
        assert.equal((await listings.findOne(quickMatch)).roomId, "r1");
        assert.deepEqual(ids(await listings.newest(["duel"], 2)), [
          "r1",
          `r${to - 1}`,
          `r${to - 2}`,
        ]);
        assert.deepEqual(ids(await listings.query({ name: "duel", private: false, key: "k" })), [
          "r1",
        ]);
        assert.deepEqual(ids((await listings.census(1)).rooms), [`r${to - 1}`]);
        bytes.push(client.stream.bytesRead - before);
      }
      // The count of all rooms has one more digit.
      assert.equal(bytes[1], bytes[0] + 1);
      assert.equal((await listings.census(1)).count, 3001);
    });

    it("and gives a few open rooms, the fullest and then the oldest, however many are open", async () => {
      const listings = new Listings(client, () => true);
      const rooms = Array.from({ length: 50 }, (_, n) =>
        listing(n, { open: true, filled: n < 40 ? 2 : 10 }),
      );
      for (const room of rooms) await listings.persist(room);
      const order = { filled: -1, createdAt: 1 } as const;
      assert.equal((await listings.findOne(quickMatch, order)).roomId, "r40");
      await listings.update(rooms[30], { $set: { metadata: { key: "k", filled: 11 } } });
      await listings.update(rooms[40], { $set: { private: true } });
      const found = ids(await listings.query(quickMatch, order));
      assert.deepEqual([found.length, ...found.slice(0, 3)], [10, "r30", "r41", "r42"]);
      assert.deepEqual(await listings.query({ ...quickMatch, key: "other" }), []);
    });

    it("and finds by its id no room whose process has left Redis", async () => {
      const [owner, other] = [new Listings(client, () => true), new Listings(client, () => true)];
      await owner.persist(listing(1));
      const subscriber = client.duplicate();
      try {
        await subscriber.subscribe("p:p");
        assert.equal((await other.findOne({ roomId: "r1" })).processId, "p");
        await subscriber.unsubscribe();
      } finally {
        subscriber.disconnect();
      }
      assert.equal(await other.findOne({ roomId: "r1" }), undefined);
      assert.equal((await owner.findOne({ roomId: "r1" })).processId, "p");
    });

    it("with an index that follows each change, and that a former owner cannot touch", async () => {
      const [former, heir] = [new Listings(client, () => true), new Listings(client, () => true)];
      const moved = listing(1, { open: true, processId: "heir" });
      await former.persist(listing(1, { phase: "lobby" }));
      await heir.persist(moved);
      await former.remove("r1");
      assert.deepEqual(ids(await heir.newest(["duel"], 9)), ["r1"]);
      assert.equal((await heir.findOne(quickMatch)).processId, "heir");
      await heir.update(moved, { $set: { private: true } });
      assert.equal(await heir.findOne(quickMatch), undefined);

      await client.del("{roomcaches}:index");
      await heir.reconcile("heir", async () => new Set(["heir"]));
      assert.deepEqual(ids(await heir.newest(["duel"], 9)), ["r1"]);
      await heir.remove("r1");
      await heir.probe();
      assert.deepEqual(await client.keys("*"), []);
    });
  });

  it("is reached at its own address alone through another copy of ioredis", async () => {
    const require = createRequire(import.meta.url);
    for (const file in require.cache)
      if (/[/\\]ioredis[/\\]/.test(file)) delete require.cache[file];
    const { Redis: Other } = require("ioredis");
    assert.notEqual(Other, Redis);
    // Any other address is noted, and not connected to.
    const strays: unknown[] = [];
    const { createConnection } = net;
    const guard = mock.method(net, "createConnection", (options: net.TcpNetConnectOpts) => {
      if (options.port === redis.port) return createConnection(options);
      strays.push(options.port);
      return new net.Socket();
    });
    const [publisher, subscriber] = [new Other(redis.url), new Other(redis.url)];
    try {
      const presence = new Presence(publisher, subscriber);
      const heard: unknown[] = [];
      await presence.subscribe("news", (text: unknown) => heard.push(text));
      await presence.publish("news", "hello");
      await new Listings(publisher, () => true).persist(listing(7));
      await until(async () => heard.length > 0 && (await client.hexists("roomcaches", "r7")));
      assert.deepEqual([heard, strays, guard.mock.callCount()], [["hello"], [], 2]);
    } finally {
      guard.mock.restore();
      for (const each of [publisher, subscriber]) each.disconnect();
    }
  });

  describe("that answers PING and is of no use", () => {
    let postgres: Service;
    let server: TestServer;
    /** The server's connections pass through here, so that its subscriber's can fall silent. */
    const subscribers = new Set<Socket>();
    const relay = createServer((near) => {
      const far = connect(redis.port, "127.0.0.1");
      near.on("data", (data) => data.includes("subscribe") && subscribers.add(far));
      near.on("error", () => {}).on("close", () => far.destroy());
      near.pipe(far.on("error", () => {})).pipe(near);
    });
    before(async () => {
      postgres = await startPostgres();
      await once(relay.listen(0, "127.0.0.1"), "listening");
      const url = `redis://127.0.0.1:${(relay.address() as AddressInfo).port}`;
      server = await testServer({ database: postgres.url, redis: url });
    });
    after(async () => {
      await server?.stop();
      relay.close();
      await postgres?.remove();
    });

    async function reported(cause: RegExp) {
      await until(async () => cause.test(await health(server.url)));
    }
    async function recovered() {
      await until(async () => (await health(server.url)).startsWith("200"));
      await (await duel(server.url)).finish();
    }

    it("is reported when it has become a replica, and matches are found again after", async () => {
      const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
      const { roomId } = await ann.joinOrCreate("oneleft");
      await client.replicaof("127.0.0.1", await freePort());
      await reported(/^503 .*READONLY/);
      assert.match(await refusalOf(bob.joinById(roomId)), /Matchmaking is away/);
      await client.replicaof("NO", "ONE");
      await recovered();
      assert.equal((await bob.joinOrCreate("oneleft")).roomId, roomId);
    });

    it("is reported when it is out of memory", async () => {
      await client.config("SET", "maxmemory", "1");
      await reported(/^503 .*maxmemory/);
      await client.config("SET", "maxmemory", "0");
      await recovered();
    });

    it("is reported, and logged, when it forbids scripts", async () => {
      await client.acl("SETUSER", "default", "-@scripting");
      await reported(/^503 .*NOPERM.*'eval'/);
      await until(() => server.logs.some((line) => /"cause":"NOPERM.*Redis is away/.test(line)));
      await client.acl("SETUSER", "default", "+@all");
      await recovered();
    });

    it("is reported when it refuses what only the upkeep of the listings asks", async () => {
      await client.acl("SETUSER", "default", "-hgetall");
      await reported(/^503 .*NOPERM.*'hgetall'/);
      await client.acl("SETUSER", "default", "+@all");
      await recovered();
    });

    it("is reported, and connected to anew, when its messages stop", async () => {
      for (const far of subscribers) far.unpipe();
      await reported(/^503 .*messages do not reach/);
      await recovered();
    });
  });
});
