import assert from "node:assert/strict";
import { BUILT_IN_GAMES } from "../../../server/loader/catalog.ts";
import { CLOSE_CODES } from "../../../schema/protocol.ts";
import { jumble, race } from "../../support/games.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

describe("who meets whom", () => {
  const server = useServer({ games: [race, jumble, BUILT_IN_GAMES] });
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

  it("lets a table screen remove a player during play, but not a host who plays", async () => {
    const screen = await (await guest()).create("jumble", { spectate: true });
    const phones = [await (await guest()).joinById(screen.roomId)];
    phones.push(await (await guest()).joinById(screen.roomId));
    await screen.request("start");
    await screen.request("removeSeat", { seat: 1 });
    await until(() => phones[1].closed === CLOSE_CODES.removed);
    assert.equal(screen.state.seats[1].out, "removed");
    const { rooms } = await startedMatch(server.url, "jumble", 2);
    const refusal = await refusalOf(rooms[0].request("removeSeat", { seat: 1 }));
    assert.equal(refusal, "The match has started.");
  });

  it("ends a match that only bots still play, with its scores", async () => {
    const room = await (await guest()).create("wolf", { options: { practice: true } });
    await room.request("addBot", {});
    await room.request("start");
    assert.match(await refusalOf(room.request("finish")), /only when bots alone/);
    await room.request("resign");
    await room.request("finish");
    const { halted, scores } = room.state.outcome.toJSON();
    assert.deepEqual([room.state.phase, halted, Object.keys(scores)], ["over", false, ["0", "1"]]);
  });

  it("settles a rematch's votes among those who stay", async () => {
    async function finished(game: string, count: number) {
      const { id, rooms } = await startedMatch(server.url, game, count);
      await roomOf(id).halt("stopped");
      return rooms;
    }
    const three = await finished("jumble", 3);
    const [deserted, withdrawn] = [await finished("race", 2), await finished("race", 2)];
    for (const voter of [three[1], three[2], deserted[0], withdrawn[0]]) {
      assert.equal((await voter.request("rematch")).id, undefined);
    }
    await Promise.all([three[0], deserted[1], withdrawn[0]].map((room) => room.leave()));

    const next = roomOf(await until(() => three[1].state.rematch));
    assert.deepEqual(
      next.state.seats.map(({ name }) => name),
      ["P1", "P2"],
    );
    for (const { state } of [deserted[0], withdrawn[1]]) {
      await until(() => !state.seats[0].wantsRematch);
      assert.equal(state.rematch, "");
    }
  });
});
