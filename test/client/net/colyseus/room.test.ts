import assert from "node:assert/strict";
import { encodedSize, hangUp, isOpen } from "../../../../client/net/colyseus/room.ts";
import { roomOf, useServer } from "../../../support/rooms.ts";
import { sdkGuest } from "../../../support/sdk.ts";
import { until } from "../../../support/until.ts";

describe("the private parts of the SDK's room", () => {
  const server = useServer();

  it("measure a body as it is sent, and throw for one that cannot be", async () => {
    const room = await (await sdkGuest(server.url)).create("race");
    const body = { text: "é".repeat(300), list: [1, 2.5, { deep: true }] };
    let frameBytes = 0;
    const send = room.connection.send.bind(room.connection);
    room.connection.send = (frame) => send(frame, (frameBytes = frame.length));
    await room.request("hello", body);
    const header = frameBytes - encodedSize(room, body);
    assert.ok(header > "hello".length && header < 16, `a header of ${header} bytes`);
    assert.throws(() => encodedSize(room, { symbol: Symbol() }));
  });

  it("close a socket at once", async () => {
    const room = await (await sdkGuest(server.url)).create("race");
    assert.equal(isOpen(room), true);
    hangUp(room);
    assert.equal(isOpen(room), false);
    await until(() => roomOf(room.roomId).clients.length === 0);
  });
});
