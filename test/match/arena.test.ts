import assert from "node:assert/strict";
import { sleep } from "../../match/services.ts";
import { query } from "../../store/sql.ts";
import { pen } from "../fixtures/real-time/pen.ts";
import { heapUsed } from "../support/heap.ts";
import { virtualServer } from "../support/virtual.ts";

const WEEK_MS = 7 * 86_400_000;
const VISITORS = 1000;
/** So many come one after another, and then the arena is left to fall asleep. */
const PARTY = VISITORS / 100;

describe("an arena on virtual time", () => {
  it("that has no spectators lets nobody look on by claiming to return, but one whose life is over", async () => {
    const { create, guest, settled, driverOf } = virtualServer();
    const id = await create({ game: { ...pen, spectators: { max: 0 } } });
    const [keeper, dead, stranger] = [guest(), guest(), guest()];
    await keeper.joinById(id);
    await (await dead.joinById(id)).request("resign");
    const returning = async ({ id: player, name }) => {
      const http = { requests: 0, polls: 0, idleSince: 0 };
      const visitor = { player: { id: player, name }, spectating: false, http };
      const reply = await settled(driverOf(id).ask({ type: "arrive", visitor, returning: true }));
      return reply.refusal?.code;
    };
    assert.deepEqual([await returning(stranger), await returning(dead)], ["noSeat", undefined]);
  });

  it(`keeps its memory, its journal and its recovery flat over ${VISITORS} visitors and a week`, async () => {
    const server = virtualServer();
    const id = await server.create({ game: pen });
    const pass = (ms: number) => server.settled(sleep(server.time, ms));
    // A recovery reads and plays just these.
    const storedBytes = () =>
      server.database.run(
        query<{ bytes: number }>(`SELECT (SELECT coalesce(sum(length(entries)), 0) FROM journal)
          + (SELECT coalesce(sum(length(state)), 0) FROM snapshots)
          + (SELECT sum(length(seats)) FROM matches) AS bytes`),
      )[0].bytes;

    const samples: { stored: number; heap: number }[] = [];
    for (let party = 0; party < VISITORS / PARTY; party++) {
      let stored = 0;
      for (let count = 0; count < PARTY; count++) {
        const room = await server.guest().joinById(id);
        await pass(10);
        await room.request("resign");
        await room.leave();
        if (count % 10 === 9) stored = Math.max(stored, storedBytes());
      }
      server.writes.length = 0;
      samples.push({ stored, heap: party % 30 === 9 ? heapUsed() : 0 });
      if (party % 10 === 5) await server.restart();
      await pass(WEEK_MS / (VISITORS / PARTY));
      assert.equal(server.rooms.size, 0);
    }

    const most = (from: number) => Math.max(...samples.slice(from, from + 20).map((s) => s.stored));
    assert.ok(most(80) < 1.2 * most(0), `${most(0)} bytes, and then ${most(80)}`);
    assert.ok(samples[99].heap - samples[9].heap < 2e6, `${samples[99].heap - samples[9].heap}`);
    await server.guest().joinById(id);
    const { world, seats } = server.matchOf(id).machine.state as any;
    assert.deepEqual([world.lives, seats.length <= 3, server.errors], [VISITORS + 1, true, []]);
  });
});
