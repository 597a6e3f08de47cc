import assert from "node:assert/strict";
import { Client } from "@colyseus/sdk";
import {
  encodedSize,
  hangUp,
  isOpen,
  isUnopenedSocket,
} from "../../../../client/net/colyseus/room.ts";
import { freePort } from "../../../../loadtest/faults/services.ts";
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

  it("tell a socket that does not open from a refusal", async () => {
    const { sdk, token } = await sdkGuest(server.url);
    const nowhere = `ws://127.0.0.1:${await freePort()}/`;
    const astray = new Client(server.url, {
      urlBuilder: (url) => (url.protocol === "ws:" ? nowhere : url.href),
    });
    astray.auth.token = token;
    await assert.rejects(astray.create("race"), isUnopenedSocket);
    await assert.rejects(sdk.joinById("nothing"), (error) => !isUnopenedSocket(error));
  });
});
