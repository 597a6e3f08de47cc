import assert from "node:assert/strict";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { moveAs, roomOf, useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";

/** Anyone may move at any time, in a world of 100 kB. */
const drum = defineGame({
  name: "drum",
  rules: turnRules({
    seats: 2,
    move: z.object({}),
    setup: () => ({ beats: 0, ballast: "x".repeat(100_000) }),
    shared: ({ beats }) => ({ beats }),
    play: (world) => void world.beats++,
    next: () => ({ wait: "anyone" }),
  }),
});

describe("a guest who does all that the limits allow", () => {
  const limits = { matchEntries: 2000, remarksPerSecond: 1e-6, remarkBurst: 4 };
  const server = useServer({ games: [drum], limits });

  it("can neither fill the journal of others, nor have a large world written again and again", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "drum", 2);
    const { roomServices } = server.service;
    const { journal } = roomServices;
    let snapshots = 0;
    roomServices.journal = {
      ...journal,
      append: (write) => ((snapshots += Number(!!write.snapshot)), journal.append(write)),
    };
    const { driver } = roomOf(id);
    for (let round = 0; round < 12; round++) {
      await Promise.all(
        Array.from({ length: 100 }, () => moveAs(driver, guests[0].id, { move: {} })),
      );
    }
    roomServices.journal = journal;
    assert.match(await refusalOf(rooms[0].request("move", { move: {} })), /as many moves as one/);
    await rooms[1].request("move", { move: {} });
    assert.deepEqual([driver.match.machine.state.turns, snapshots], [1201, 1]);
  });

  it("shares one rate of chat with all who watch, and leaves the players theirs", async () => {
    const { id, rooms } = await startedMatch(server.url, "drum", 2);
    const watcher = async () => (await sdkGuest(server.url)).joinById(id, { spectate: true });
    const watchers = [await watcher(), await watcher()];
    for (const room of [...watchers, ...watchers]) await room.request("chat", { text: "hi" });
    assert.match(await refusalOf(watchers[0].request("chat", { text: "hi" })), /too fast/);
    await rooms[1].request("chat", { text: "hello" });
  });
});
