import assert from "node:assert/strict";
import { initializeRoomCache } from "@colyseus/core";
import { Redis } from "ioredis";
import { freePort, startPostgres, startRedis } from "../../../loadtest/faults/services.ts";
import type { PostgresService } from "../../../loadtest/faults/services.ts";
import { Listings } from "../../../server/cluster/listings.ts";
import { connectRedis } from "../../../server/cluster/redis.ts";
import { needs } from "../../support/programs.ts";
import { sdkGuest } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";
import { duel, health } from "./duels.ts";

const SLOTS = 16_384;

describe("a Redis or a Valkey", () => {
  needs("redis-server", "valkey-server", "postgres", "initdb");
  let postgres: PostgresService;
  const cleanUps: (() => unknown)[] = [];
  before(async () => void (postgres = await startPostgres()));
  afterEach(async () => {
    while (cleanUps.length > 0) await cleanUps.pop()!();
  });
  after(() => postgres?.remove());

  async function startNode(name: string, flags: string[] = []) {
    const service = await startRedis(name, ["--requirepass", "secret", ...flags]);
    const url = service.url.replace("//", "//:secret@");
    const client = new Redis(url).on("error", () => {});
    cleanUps.push(() => (client.disconnect(), service.remove()));
    return { ...service, url, client };
  }

  /** Primaries that share the slots evenly. */
  async function startCluster(name: string, size: number) {
    const nodes = [];
    for (let n = 0; n < size; n++) {
      const bus = await freePort();
      const flags = ["--cluster-enabled", "yes", "--cluster-port", `${bus}`];
      const node = await startNode(name, [...flags, "--cluster-require-full-coverage", "no"]);
      const [from, to] = [n, n + 1].map((edge) => Math.floor((edge * SLOTS) / size));
      await node.client.call("CLUSTER", "ADDSLOTSRANGE", from, to - 1);
      for (const { client } of nodes)
        await client.call("CLUSTER", "MEET", "127.0.0.1", node.port, bus);
      nodes.push(node);
    }
    for (const { client } of nodes) {
      await until(async () =>
        /state:ok\s+cluster_slots_assigned:16384/.test(await client.cluster("INFO")),
      );
    }
    return nodes;
  }

  async function assertServes(redis: string) {
    const server = await testServer({ database: await postgres.createDatabase(), redis });
    cleanUps.push(() => server.stop());
    const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const { roomId } = await ann.joinOrCreate("oneleft");
    assert.equal((await bob.joinOrCreate("oneleft")).roomId, roomId);
    await until(async () =>
      (await (await fetch(`${server.url}/api/matches`)).text()).includes(roomId),
    );
    await (await duel(server.url)).finish();
    assert.match(await health(server.url), /^200/);
    assert.deepEqual(
      server.logs.filter((line) => JSON.parse(line).level >= 50),
      [],
    );
  }

  it("serves alone", async () => assertServes((await startNode("valkey-server")).url));

  it("serves in cluster mode with one node", async () => {
    await assertServes((await startCluster("redis-server", 1))[0].url);
  });

  it("serves in cluster mode with three, finds subscribers on each, and outlives the one named", async () => {
    const nodes = await startCluster("valkey-server", 3);
    const slot = await nodes[0].client.cluster("KEYSLOT", "roomcaches");
    const named = nodes[(Math.floor((3 * slot) / SLOTS) + 1) % 3];
    const { redis, presence } = await connectRedis(named.url);
    cleanUps.push(() => (presence.shutdown(), redis.disconnect()));
    const [owner, other] = [new Listings(redis, () => true), new Listings(redis, () => true)];
    await owner.probe();
    for (const [n, { client }] of nodes.entries()) {
      await owner.persist(
        initializeRoomCache({ roomId: `r${n}`, name: "duel", processId: `${n}` }),
      );
      assert.equal(await other.findOne({ roomId: `r${n}` }), undefined);
      await client.subscribe(`p:${n}`);
      assert.equal((await other.findOne({ roomId: `r${n}` })).processId, `${n}`);
    }
    assert.deepEqual((await presence.channels("p:*")).sort(), ["p:0", "p:1", "p:2"]);
    await assertServes(named.url);
    await cleanUps.pop()!();

    let heard = false;
    await presence.subscribe("news", () => (heard = true));
    await named.crash();
    presence.reconnectSubscriber();
    await until(async () => (await presence.publish("news", 1), heard));
    await other.probe();
  });
});
