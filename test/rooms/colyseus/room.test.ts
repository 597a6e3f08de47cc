import assert from "node:assert/strict";
import { once } from "node:events";
import { mock } from "node:test";
import { matchMaker, Room } from "@colyseus/core";
import { disownListing, dropReservations } from "../../../rooms/colyseus/patches.ts";
import { defineGame, tickRules, z } from "../../../rooms/index.ts";
import { race } from "../../support/games.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
import { rawSocket, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

const counter = defineGame({
  name: "counter",
  rules: tickRules({
    seats: 1,
    input: z.object({ on: z.boolean() }),
    setup: () => ({ ticks: 0 }),
    shared: (world) => world,
    step: (world) => void world.ticks++,
  }),
});

// Each test fails if an upgrade renames or stops using a private part that a room relies on.
describe("the private parts of Colyseus's room", () => {
  const server = useServer({ games: [race, counter] });
  afterEach(() => mock.restoreAll());

  it("pass every frame through `_onMessage`", async () => {
    assert.equal(typeof (Room.prototype as any)._onMessage, "function");
    const { id, rooms } = await startedMatch(server.url, "race", 2);
    const take = mock.method(roomOf(id).driver.match.visitors[0].messages, "take");
    await rooms[0].request("hello");
    assert.equal(take.mock.callCount(), 1);
  });

  it("ask `_reserveSeat` with the player, and with the method from the address", async () => {
    const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const settings = { table: "reserved" };
    const room = roomOf((await ann.joinOrCreate("race", settings)).roomId);
    const asked = mock.method(room, "mayReserve", () => false, { times: 1 });
    await bob.joinOrCreate("race", settings);
    const [{ method }, player]: any = asked.mock.calls[0].arguments;
    assert.deepEqual([method, player.id], ["joinOrCreate", bob.id]);
  });

  it("keep unused reservations where they can be dropped", async () => {
    const guest = await sdkGuest(server.url);
    const room = roomOf((await guest.create("race")).roomId);
    const context: any = { token: guest.token, headers: new Headers() };
    const { sessionId } = await matchMaker.joinById(room.roomId, {}, context);
    const timer = (room as any)._reservedSeatTimeouts[sessionId];
    assert.ok(room.hasReservedSeat(sessionId));
    dropReservations(room);
    assert.deepEqual([room.hasReservedSeat(sessionId), timer._destroyed], [false, true]);
  });

  it("remove a closing room's listing by the id in `_listing`", async () => {
    const room = roomOf((await (await sdkGuest(server.url)).create("race")).roomId);
    const remove = mock.method(matchMaker.driver, "remove");
    disownListing(room);
    await room.disconnect();
    assert.ok(remove.mock.callCount() > 0);
    assert.ok(remove.mock.calls.every((call) => call.arguments[0] === undefined));
  });

  it("time fixed steps by `clock.now`, so that they go on when the date steps back", async () => {
    const { driver } = roomOf((await startedMatch(server.url, "counter", 1)).id);
    await until(() => driver.match.machine.state.turns > 0);
    const date = Date.now;
    mock.method(Date, "now", () => date() - 3_600_000);
    const { turns } = driver.match.machine.state;
    await until(() => driver.match.machine.state.turns > turns + 3);
  });

  it("send all through `raw`, to a `ws` socket whose stream can be written to", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2);
    const { client } = roomOf(id).driver.match.visitors[0];
    const write = mock.method((client.ref as any)._socket, "write");
    const send = mock.method(client.ref as any, "send");
    await rooms[0].request("move", { move: { add: 1 } });
    // The patch, the event and the reply.
    assert.deepEqual([write.mock.callCount(), send.mock.callCount()], [3, 0]);
  });

  it("hold messages in `_enqueuedMessages` until a client confirms its join", async () => {
    const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const { roomId } = await ann.create("race");
    const socket = await rawSocket(server.url, bob.token, roomId);
    const client: any = roomOf(roomId).driver.match.visitors[1].client;
    const before = client._enqueuedMessages?.length ?? 0;
    client.send("event", {});
    assert.equal(client._enqueuedMessages.length, before + 1);
    socket.close();
    await once(socket, "close");
  });
});
