import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { mock } from "node:test";
import { matchMaker } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { WebSocket } from "ws";
import {
  authContextOf,
  createRoomHere,
  PROCESS_CHANNEL,
} from "../../../rooms/colyseus/matchmaker.ts";
import { destinationOf, ScreenedTransport } from "../../../rooms/colyseus/transport.ts";
import { listen } from "../../../server/http/addresses.ts";
import { LIMITS } from "../../../server/limits.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
import { rawSocket, sdkGuest } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

/** So long that only the test begins a round of pings. */
const SILENT_MS = 7_200_000;

describe("the private parts of Colyseus's transport and matchmaker", () => {
  let intervals;
  before(() => void (intervals = mock.method(globalThis, "setInterval").mock));
  const server = useServer({ limits: { silentMs: SILENT_MS } });
  before(() => intervals.restore());

  it("ping every socket, and drop only the one that has gone silent", async () => {
    assert.ok(LIMITS.silentMs < 30_000);
    const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const { roomId } = await ann.create("race");
    const silent = await rawSocket(server.url, bob.token, roomId, { autoPong: false });
    let pings = 0;
    silent.on("ping", () => pings++);
    const [pingAll] = intervals.calls.find((call) => call.arguments[1] === SILENT_MS / 2).arguments;
    const { visitors } = roomOf(roomId).driver.match;
    const answering = visitors.find(({ player }) => player.id === ann.id)!.client.ref;
    pingAll();
    await Promise.all([once(silent, "ping"), once(answering, "pong")]);
    pingAll();
    await Promise.all([once(silent, "close"), once(answering, "pong")]);
    assert.equal(pings, 1);
    const { state } = roomOf(roomId);
    await until(() => !state.seats[1].connected);
    assert.equal(state.seats[0].connected, true);
  });

  it("show a socket to the screen first, whose refusal the SDK reads", async () => {
    const http = createServer();
    const port = await listen(http, 0, "127.0.0.1", "--port");
    const seen: unknown[] = [];
    const transport = new ScreenedTransport(http, 60_000, (_socket, request) => {
      seen.push(destinationOf(request));
      return { status: 418, message: "Not here." };
    });
    try {
      const { token, create } = await sdkGuest(server.url);
      const { roomId } = await create("race");
      const sdk = new Client(server.url, {
        urlBuilder: (url) =>
          url.protocol === "ws:" ? Object.assign(url, { port }).href : url.href,
      });
      sdk.auth.token = token;
      await assert.rejects(sdk.joinById(roomId), { code: 418, message: "Not here." });
      assert.deepEqual(seen, [{ process: matchMaker.processId, room: roomId }]);
      assert.equal(roomOf(roomId).driver.match.visitors[0].client.ref.readyState, WebSocket.OPEN);
    } finally {
      transport.shutdown();
      http.close();
    }
  });

  it("give a login the request's token and headers", () => {
    const request = { headers: { authorization: "Bearer abc", cookie: "a=b" } } as any;
    const { token, headers, req } = authContextOf(request);
    assert.deepEqual([token, headers.get("cookie"), req], ["abc", "a=b", request]);
  });

  it("create a room under a given id, in a process that listens on its own channel", async () => {
    await createRoomHere("race", "chosen");
    assert.equal(roomOf("chosen").driver.match.record.id, "chosen");
    const channels = await matchMaker.presence.channels(`${PROCESS_CHANNEL}*`);
    assert.ok(channels.includes(PROCESS_CHANNEL + matchMaker.processId));
  });

  it("call a room that refuses a reservation full, which becomes a 503", async () => {
    const guest = await sdkGuest(server.url);
    const { roomId } = await guest.create("race");
    roomOf(roomId).mayReserve = () => false;
    await assert.rejects(guest.joinById(roomId), { code: 503, message: /Try again/ });
  });
});
