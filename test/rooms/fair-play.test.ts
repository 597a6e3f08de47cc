import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import { holdCommits, roomOf, useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

describe("one player", () => {
  const limits = { spectators: 2, remarksPerSecond: 0.001, remarkBurst: 3, lobbyIdleMs: 50 };
  const server = useServer({ limits });

  it("cannot void a rated match that they are losing, by hosting it too", async () => {
    const [cheat, victim] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const table = await cheat.create("race", { spectate: true });
    await cheat.joinById(table.roomId);
    const { state } = await victim.joinById(table.roomId);
    assert.deepEqual([state.phase, state.rated], ["playing", false]);
  });

  it("cannot catch every quick match in a lobby that they never start", async () => {
    const quick = async () =>
      (await sdkGuest(server.url)).joinOrCreate("jumble", { options: { stirs: 5 } });
    const [idle, waiting] = [await quick(), await quick()];
    assert.equal(waiting.roomId, idle.roomId);
    await waiting.request("resign");
    await until(async () => (await matchMaker.getRoomById(idle.roomId)).private, 5000);
    assert.notEqual((await quick()).roomId, idle.roomId);
  });

  it("gets no new allowance from a new socket", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "race", 2);
    for (const name of "abc") await rooms[0].request("rename", { name });
    await rooms[0].leave();
    await (await sdkGuest(server.url)).joinById(id, { spectate: true });
    const again = await guests[0].joinById(id);
    assert.match(await refusalOf(again.request("rename", { name: "d" })), /too fast/);
    await rooms[1].request("rename", { name: "e" });
  });

  it("does not stay in the room, uncounted, after giving up a seat in the lobby", async () => {
    const { roomId } = await (await sdkGuest(server.url)).create("jumble");
    const room = await (await sdkGuest(server.url)).joinById(roomId);
    await room.request("resign");
    await until(() => room.closed === CLOSE_CODES.removed, 10_000);
  });

  it("cannot come back to a match from which the operator has removed them", async () => {
    const { id, guests } = await startedMatch(server.url, "jumble", 2);
    await roomOf(id).removePlayer(guests[1].id);
    for (const spectate of [false, true]) {
      assert.match(await refusalOf(guests[1].joinById(id, { spectate })), /removed/);
    }
  });

  it("has, as the host, one place beyond the limit of spectators and no more", async () => {
    const host = await sdkGuest(server.url);
    const { roomId } = await host.create("race");
    const watch = (guest) => guest.joinById(roomId, { spectate: true });
    for (let count = 0; count < 2; count++) await watch(await sdkGuest(server.url));
    const [first, second] = [await watch(host), await watch(host)];
    assert.equal(second.state.spectators, 3);
    await until(() => first.closed === CLOSE_CODES.replaced);
  });

  it("cannot get round the limits on new matches by spelling the address otherwise", async () => {
    const { token } = await sdkGuest(server.url);
    const response = await fetch(`${server.url}/matchmake/%63reate/race?/matchmake/joinById/`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: "{}",
    });
    assert.equal(response.status, 404);
  });

  it("gets no rematch from a room that has lost its match meanwhile", async () => {
    const table = await (await sdkGuest(server.url)).create("jumble", { spectate: true });
    await table.request("addBot", {});
    await table.request("start");
    const room = roomOf(table.roomId);
    const gate = holdCommits(server);
    table.request("rematch").catch(() => {});
    await until(() => gate.held > 0);
    room.surrender();
    gate.release();
    await until(() => table.closed);
    await until(async () => (await server.service.store.summary(room.roomId))!.phase === "over");
    assert.equal(room.driver.match.rematch.id, undefined);
  });
});
