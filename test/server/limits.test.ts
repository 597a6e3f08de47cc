import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect as connectTcp } from "node:net";
import { Protocol } from "@colyseus/core";
import { WebSocket } from "ws";
import { newGuest } from "../../client/net/connection.ts";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import { LIMITS, parseLimits } from "../../server/limits.ts";
import { heapUsed } from "../support/heap.ts";
import { roomOf } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { duel } from "./cluster/duels.ts";

describe("limits", () => {
  let server: TestServer;
  async function serve(settings: Parameters<typeof testServer>[0] = {}) {
    server = await testServer({ rateLimits: true, ...settings });
  }
  afterEach(() => server?.stop());

  async function post(path: string, headers = {}, body = "{}") {
    const response = await fetch(server.url + path, { method: "POST", headers, body });
    return { status: response.status, ...((await response.json()) as any) };
  }

  /** A bare socket in a match of its own, which has yet to confirm its join. */
  async function bareSocket() {
    const { token } = await newGuest(server.url);
    const seat = await post("/matchmake/create/nuggets", { authorization: `Bearer ${token}` });
    const path = `${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
    const socket = new WebSocket(`ws://127.0.0.1:${server.port}/${path}`).on("error", () => {});
    await once(socket, "message");
    return { socket, room: roomOf(seat.roomId) };
  }

  it("fit a party of 26 behind one address", async () => {
    await serve();
    const { rooms } = await startedMatch(server.url, "nuggets", 26);
    await Promise.all(
      rooms.map((room) => room.request("move", { move: { key: "l" } }).catch(() => {})),
    );
    assert.ok(rooms.every((room) => room.closed === undefined && room.state.seats.length === 26));
  });

  it("count a forwarded address only from a trusted proxy, and an IPv6 network as one", async () => {
    const guestsFrom = async (addresses: string[]) => {
      const statuses = [];
      for (const address of addresses) {
        statuses.push((await post("/api/guests", { "x-forwarded-for": address })).status);
      }
      return statuses.join();
    };
    const limits = { guestsPerMinute: 1 };
    const hints = () => server.logs.filter((line) => line.includes("share one address's limits"));
    await serve({ limits, trustProxy: ["none"] });
    assert.equal(await guestsFrom(["192.0.2.1", "192.0.2.2"]), "200,429");
    assert.match(hints().join(), /add --trust-proxy 127\.0\.0\.1"/);
    assert.match((await post("/api/guests")).error, /Too many new guests from your address/);
    await server.stop();
    await serve({ limits });
    assert.equal(
      await guestsFrom(["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]),
      "200,200,429",
    );
    assert.equal(
      await guestsFrom(["2001:db8::1", "2001:db8::2", "::ffff:192.0.2.2"]),
      "200,429,429",
    );
    assert.deepEqual(hints(), []);
    // A proxy that does not say whom it speaks for.
    for (let more = 0; more < 3; more++) await post("/api/guests");
    assert.equal(hints().length, 1);
    assert.match(hints()[0], /have it set X-Forwarded-For"/);
    await assert.rejects(testServer({ trustProxy: ["nginx"] }), /--trust-proxy: .*nginx/);
  });

  it("hold an address to its requests and its new matches", async () => {
    await serve({ limits: { requestsPerMinute: 4, matchesPerMinute: 1 } });
    const guest = await sdkGuest(server.url);
    const { roomId } = await guest.create("oneleft");
    assert.match(await refusalOf(guest.joinOrCreate("oneleft")), /Too many new matches/);
    await guest.joinById(roomId);
    assert.match(await refusalOf(guest.joinById(roomId)), /Too many requests/);
    assert.equal((await fetch(`${server.url}/healthz`)).status, 200);
  });

  it("hold an address to its sockets, and count one that has closed no more", async () => {
    await serve({ limits: { socketsPerAddress: 2 } });
    const guest = await sdkGuest(server.url);
    const rooms = [await guest.create("oneleft"), await guest.create("oneleft")];
    assert.match(await refusalOf(guest.create("oneleft")), /Too many connections/);
    await rooms[0].leave();
    await until(() => guest.create("oneleft").catch(() => undefined));
  });

  it("hold an address to its connections", async () => {
    await serve({ limits: { connectionsPerAddress: 3 }, trustProxy: ["none"] });
    const connections = Array.from({ length: 5 }, () =>
      connectTcp(server.port, "127.0.0.1").resume(),
    );
    await until(() => connections.filter(({ destroyed }) => destroyed).length === 2);
    for (const connection of connections) connection.destroy();
    await until(() => fetch(`${server.url}/healthz`).catch(() => undefined));
  });

  it("hold a player to their unfinished matches", async () => {
    await serve({ limits: { matchesPerPlayer: 2 } });
    const guest = await sdkGuest(server.url);
    const [first] = [await guest.create("oneleft"), await guest.create("oneleft")];
    assert.match(await refusalOf(guest.create("oneleft")), /You have 2 unfinished matches/);
    await first.request("resign");
    await guest.create("oneleft");
  });

  it("end a match that has too many entries, or is too old", async () => {
    await serve({ limits: { matchEntries: 5 } });
    const { rooms } = await startedMatch(server.url, "tictactoe", 2);
    for (const x of [0, 1]) await rooms[x].request("move", { move: { x, y: 0, z: 0 } });
    await until(() => rooms[0].state.outcome.reason === "overlong");
    server.service.roomServices.limits.matchMs = 1;
    const { id } = await startedMatch(server.url, "wolf", 1);
    await until(
      async () => (await server.service.store.summary(id))!.outcome?.reason === "overlong",
    );
  });

  it("refuse a large body and a large frame", async () => {
    await serve();
    const body = JSON.stringify({ table: "x".repeat(300_000) });
    assert.match((await post("/matchmake/create/oneleft", {}, body)).error, /larger than 262144/);
    const { socket } = await bareSocket();
    socket.send(Buffer.alloc(4097));
    assert.equal((await once(socket, "close"))[0], 1009);
  });

  describe("cut off one client, with bounded memory and no harm to another match, if it", () => {
    async function endures(offend: (bare: Awaited<ReturnType<typeof bareSocket>>) => unknown) {
      await serve();
      const other = await duel(server.url);
      const bare = await bareSocket();
      const heap = heapUsed();
      await Promise.all([offend(bare), other.move()]);
      await until(() => bare.room.driver.match.visitors.length === 0);
      bare.socket.terminate();
      assert.ok(heapUsed() - heap < 8_000_000);
      await other.finish();
    }

    it("floods the room", () =>
      endures(async ({ socket }) => {
        for (let i = 0; i < 20_000; i++) socket.send(Uint8Array.of(Protocol.PING));
        assert.equal((await once(socket, "close"))[0], CLOSE_CODES.flooding);
      }));

    it("floods the socket with pings", () =>
      endures(({ socket }) => {
        socket.pause();
        for (let i = 0; i < 2000; i++) socket.ping(Buffer.alloc(125));
      }));

    for (const confirms of [true, false]) {
      it(confirms ? "never reads" : "never confirms its join", () =>
        endures(async ({ socket, room }) => {
          if (confirms) {
            socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
            await once(socket, "message");
            socket.pause();
          }
          // The system's own buffers hold some megabytes before the server's backlog grows.
          const event = "x".repeat(confirms ? 50_000 : 100);
          for (let sent = 0; room.driver.match.visitors.length > 0; sent++) {
            assert.ok(sent < 2000, "it is still connected");
            room.broadcast("event", event);
            await new Promise(setImmediate);
          }
        }),
      );
    }
  });

  it("can be set by name, and a bad one is named", () => {
    assert.deepEqual(parseLimits(["spectators=5"]), { spectators: 5 });
    assert.throws(() => parseLimits(["seats=5"]), /no such limit. Choose from: .*spectators/);
    for (const text of ["matchMs", "matchMs=0", "matchMs=1=2", "matchMs=9999999999"]) {
      assert.throws(() => parseLimits([text]), /write matchMs=N/);
    }
  });

  it("are each in the manual, with their default", () => {
    const manual = readFileSync(new URL("../../docs/operating.md", import.meta.url), "utf8");
    for (const [name, value] of Object.entries(LIMITS)) {
      assert.match(manual, new RegExp(`\\| \`${name}\` +\\| ${value.toLocaleString("en")} `));
    }
  });
});
