import assert from "node:assert/strict";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { httpAs, httpGuest } from "../support/http.ts";
import { testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { virtualServer } from "../support/virtual.ts";

let work = (_heavy: boolean) => {};
const toil = defineGame({
  name: "toil",
  rules: turnRules({
    seats: 1,
    move: z.boolean(),
    setup: () => ({ moves: 0 }),
    shared: (world) => world,
    play(world, _seat, heavy) {
      work(heavy);
      world.moves++;
    },
    next: () => ({ wait: [0] }),
  }),
});

describe("a match whose steps are slow", () => {
  afterEach(() => (work = () => {}));

  it("gets a snapshot by the time that they took", async () => {
    const server = virtualServer();
    const { rooms } = await server.startedMatch(toil, 1);
    work = () => server.time.block(30);
    for (let count = 0; count < 20; count++) await rooms[0].request("move", { move: true });
    assert.equal(server.writes.filter(({ snapshot }) => snapshot).length, 2);
  });

  it("holds up neither the server's start nor another match, and is there for whoever asks", async () => {
    const settings = { games: [toil], data: tempFolder() };
    const first = await testServer(settings);
    const guest = await httpGuest(first.url);
    const [{ id: slow }, { id: quick }] = [await guest.create("toil"), await guest.create("toil")];
    await guest.move(quick, false);
    for (let count = 0; count < 30; count++) await guest.move(slow, true);
    await first.stop();

    const pause = new Int32Array(new SharedArrayBuffer(4));
    work = (heavy) => void (heavy && Atomics.wait(pause, 0, 0, 150));
    const again = await testServer(settings);
    const { rooms } = again.service.roomServices;
    await until(() => rooms.has(quick));
    assert.equal(rooms.has(slow), false);
    work = () => {};
    assert.equal((await httpAs(again.url, guest.token).turn(slow)).view.shared.moves, 30);
    await again.stop();
  });
});
