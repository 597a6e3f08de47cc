import assert from "node:assert/strict";
import { jumble, race } from "../support/games.ts";
import { useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest } from "../support/sdk.ts";

describe("who meets whom", () => {
  const server = useServer({ games: [race, jumble] });
  const guest = () => sdkGuest(server.url);

  it("moves exactly one of two who wait apart for the same match", async () => {
    const settings = { options: { goal: 77 } };
    const guests = [await guest(), await guest(), await guest()];
    const rooms = [
      await guests[0].create("race", settings),
      await guests[1].create("race", settings),
    ];
    const other = await guests[2].create("race", { options: { goal: 78 } });
    const ask = async (room) => (await room.request("findCompany")).id;
    // Asking at the same moment, they may turn each other down, but must not swap.
    const ids = await Promise.all(rooms.map(ask));
    if (!ids.some(Boolean)) ids[0] = await ask(rooms[0]);
    const mover = ids.findIndex(Boolean);
    assert.deepEqual([ids[mover], ids[1 - mover]], [rooms[1 - mover].roomId, undefined]);
    assert.equal((await guests[mover].joinById(ids[mover])).state.phase, "playing");
    assert.equal((await server.service.store.unfinishedOf(guests[mover].id, 9)).length, 1);
    assert.equal((await other.request("findCompany")).id, undefined);
  });

  it("keeps a removed player out of the lobby, by its link and by its name", async () => {
    const [host, pest] = [await guest(), await guest()];
    const room = await host.create("jumble", { table: "club" });
    await pest.joinById(room.roomId);
    await room.request("removeSeat", { seat: 1 });
    for (const again of [
      () => pest.joinById(room.roomId),
      () => pest.joinOrCreate("jumble", { table: "club" }),
    ]) {
      assert.equal(await refusalOf(again()), "You were removed from this match.");
    }
    assert.equal(room.state.seats.length, 1);
  });
});
