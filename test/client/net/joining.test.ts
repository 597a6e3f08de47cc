import assert from "node:assert/strict";
import { mock } from "node:test";
import { Client, Room } from "@colyseus/sdk";
import { connect, newGuest } from "../../../client/index.ts";
import { freePort } from "../../../loadtest/faults/services.ts";
import { PROTOCOL } from "../../../schema/protocol.ts";
import { race } from "../../support/games.ts";
import { httpAs } from "../../support/http.ts";
import { useServer } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";

describe("joining with the client library", () => {
  const server = useServer();
  const open: { leave(): void }[] = [];
  afterEach(() => {
    mock.restoreAll();
    for (const match of open.splice(0)) match.leave();
  });

  async function seated() {
    const { token } = await newGuest(server.url);
    const http = httpAs(server.url, token);
    const { id } = await http.create("race");
    const join = (settings = {}) => connect({ url: server.url, token }).join(race, id, settings);
    return { id, token, http, join };
  }

  /** Watches the SDK's sockets. The first opens only once `release` is called. */
  function holdFirstSocket() {
    const { consumeSeatReservation: consume } = Client.prototype;
    const gate = { rooms: [] as any[], asked: 0, release() {} };
    mock.method(Client.prototype, "consumeSeatReservation", async function (this: Client, seat) {
      if (gate.asked++ === 0) await new Promise<void>((go) => (gate.release = go));
      const room = await consume.call(this, seat);
      gate.rooms.push(room);
      return room;
    });
    return gate;
  }

  it("leaves the seat to the later of two joins, however slow the earlier is", async () => {
    const { join } = await seated();
    const gate = holdFirstSocket();
    const joins = [join(), join()];
    await until(() => gate.asked > 0);
    // As long as a join takes.
    open.push(await (await seated()).join());
    gate.release();
    const [earlier, later] = await Promise.all(joins);
    open.push(later);
    await until(() => earlier.link === "replaced");
    assert.deepEqual([later.link, await later.say("Hi")], ["online", undefined]);
  });

  it("can be cancelled at once, and the socket on its way then replaces nobody", async () => {
    const { join } = await seated();
    const gate = holdFirstSocket();
    const controller = new AbortController();
    const cancelled = join({ signal: controller.signal });
    await until(() => gate.asked > 0);
    controller.abort();
    await assert.rejects(cancelled, { name: "AbortError" });
    const later = new AbortController();
    const joining = join({ signal: later.signal });
    gate.release();
    const match = await joining;
    open.push(match);
    later.abort();
    assert.deepEqual([await match.say("Hi"), gate.rooms[0].connection.isOpen], [undefined, false]);
  });

  it("makes no match if it is cancelled in the task that asked", async () => {
    const { token } = await newGuest(server.url);
    const requests = mock.method(globalThis, "fetch");
    const connection = connect({ url: server.url, token });
    const controller = new AbortController();
    const { signal } = controller;
    const tries = [connection.create(race, { signal }), connection.quickMatch(race, { signal })];
    controller.abort();
    tries.push(connection.create(race, { signal }));
    await Promise.all(tries.map((each) => assert.rejects(each, { name: "AbortError" })));
    open.push(await connection.quickMatch(race));
    assert.equal(requests.mock.callCount(), 1);
  });

  it("takes no answer of a proxy's for the server's", async () => {
    const { join, id } = await seated();
    const gate = holdFirstSocket();
    gate.asked++;
    let answers: (() => Response)[] = [];
    const { fetch: real } = globalThis;
    mock.method(globalThis, "fetch", async (url, init) => answers.shift()?.() ?? real(url, init));
    const match = await join();
    open.push(match);
    const page = (status: number) => () => new Response("page not found", { status });
    answers = [
      page(404),
      page(403),
      page(200),
      () => Response.json({ message: "no route" }, { status: 404 }),
      () => Response.json({ code: 522, error: `room "${id}" not found` }, { status: 522 }),
      page(404),
    ];
    gate.rooms[0].connection.close();
    await until(() => match.link !== "online");
    await until(() => match.link !== "reconnecting");
    assert.deepEqual([match.link, answers], ["online", []]);
  });

  it("says plainly that it cannot speak to a server, at first or after a deploy", async () => {
    const { join } = await seated();
    const gate = holdFirstSocket();
    gate.asked++;
    const match = await join();
    let protocol: number | undefined = PROTOCOL + 1;
    const { request } = Room.prototype;
    mock.method(Room.prototype, "request", async function (this: Room, ...parts) {
      return { ...(await request.apply(this, parts)), protocol };
    });
    gate.rooms[0].connection.close();
    await until(() => match.link === "outdated");
    assert.match(match.linkRefusal!.message, /newer Roomwright than this client/);
    protocol = undefined;
    await assert.rejects(join(), { name: "JoinError", code: 426, message: /older Roomwright/ });
    assert.deepEqual(
      gate.rooms.map(({ connection }) => connection.isOpen),
      [false, false, false],
    );
  });

  it("knows that it was signed out, whether or not it was connected then", async () => {
    const [online, offline] = [await seated(), await seated()];
    const gate = holdFirstSocket();
    gate.asked++;
    const matches = [await online.join(), await offline.join()];
    await online.http.call("POST", "/me/revoke");
    const { id } = await offline.http.call("GET", "/me");
    // Past the news that would close its socket.
    await server.service.store.revoke({ id, name: "", generation: 0 }, "receipt");
    gate.rooms[1].connection.close();
    await until(() => matches.every(({ link }) => link === "signedOut"));
  });

  it("tells a socket that does not open from a refusal", async () => {
    const { token } = await newGuest(server.url);
    const { fetch: real } = globalThis;
    const publicAddress = `127.0.0.1:${await freePort()}`;
    mock.method(globalThis, "fetch", async (url, init) =>
      Response.json({ ...(await (await real(url, init)).json()), publicAddress }),
    );
    await assert.rejects(connect({ url: server.url, token }).create(race), {
      code: 503,
      message: /takes no socket/,
    });
  });
});
