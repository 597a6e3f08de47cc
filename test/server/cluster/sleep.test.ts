import assert from "node:assert/strict";
import { Redis } from "ioredis";
import { ask, startPostgres, startRedis, type Service } from "../../../loadtest/faults/services.ts";
import { needs } from "../../support/programs.ts";
import { sdkAs, startedMatch } from "../../support/sdk.ts";
import { spawnServer, testServer, type TestServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

describe("sleep in a cluster", () => {
  needs("redis-server", "postgres", "initdb");
  let redis: Service;
  let postgres: Service;
  let client: Redis;
  let here: TestServer;
  let there: Awaited<ReturnType<typeof spawnServer>>;
  before(async () => {
    [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
    client = new Redis(redis.url);
    const flags = ["--database", postgres.url, "--redis", redis.url, "--limit", "sleepMs=20"];
    [here, there] = await Promise.all([
      testServer({ database: postgres.url, redis: redis.url, limits: { sleepMs: 20 } }),
      spawnServer({ flags: ["--no-rate-limits", ...flags] }),
    ]);
  });
  after(async () => {
    await Promise.all([here?.stop(), there?.stop()]);
    client?.disconnect();
    await Promise.all([redis?.remove(), postgres?.remove()]);
  });

  const asleep = (id: string) =>
    until(async () => {
      const text = `SELECT 1 FROM open_matches WHERE id = $1 AND owner = 'asleep'`;
      return (
        (await ask(postgres.url, text, [id])).length && !(await client.hexists("roomcaches", id))
      );
    });

  it("leaves nothing in Redis, and gives one room to players who wake it on two processes at once", async () => {
    const options = { clock: "3 days" };
    const { id, guests, ...first } = await startedMatch(here.url, "tictactoe", 2, { options });
    let { rooms } = first;
    for (let turn = 0; turn < 7; turn++) {
      await Promise.all(rooms.map((room) => room.leave()));
      await asleep(id);
      await until(async () => (await client.pubsub("CHANNELS", `*${id}`)).length === 0);
      assert.equal(await client.zlexcount("{roomcaches}:index", "[a", "+"), 0);
      const urls = turn % 2 ? [here.url, there.url] : [there.url, here.url];
      rooms = await Promise.all(guests.map((guest, seat) => sdkAs(urls[seat], guest).joinById(id)));
      await rooms[turn % 2].request("move", { move: { x: turn >> 1, y: turn % 2, z: 0 } });
      await until(() =>
        rooms.every(({ state }) => state.shared.cells.filter(Boolean).length > turn),
      );
    }
    assert.deepEqual((await here.service.store.summary(id))!.outcome!.winners, [0]);
  });

  it("wakes a match for a move over HTTP, and for its deadline after its last process has died", async () => {
    const options = { turnSeconds: 600 };
    const { id, guests, rooms } = await startedMatch(there.url, "tictactoe", 2, { options });
    await Promise.all(rooms.map((room) => room.leave()));
    await asleep(id);
    const moved = await fetch(`${there.url}/api/matches/${id}/moves`, {
      method: "POST",
      headers: { authorization: `Bearer ${guests[0].token}` },
      body: JSON.stringify({ move: { x: 0, y: 0, z: 0 } }),
    });
    assert.equal(moved.status, 200);
    await asleep(id);
    await there.stop("SIGKILL");
    await ask(postgres.url, `UPDATE clock SET ms = ms + 600000`);
    const { entries } = (await until(() => here.service.store.finished(id)))!;
    assert.deepEqual(
      entries.slice(-2).map(({ type }) => type),
      ["move", "timeout"],
    );
  });
});
