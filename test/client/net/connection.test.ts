import assert from "node:assert/strict";
import { mock } from "node:test";
import { Room } from "@colyseus/sdk";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { CLOSE_CODES } from "../../../schema/protocol.ts";
import { race } from "../../support/games.ts";
import { holdCommits, roomOf, useServer } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";

describe("the client library", () => {
  const server = useServer({ limits: { emptyMs: 50 } });
  const open: { leave(): void }[] = [];
  afterEach(() => {
    mock.restoreAll();
    for (const match of open.splice(0)) match.leave();
  });

  const person = async () =>
    connect({ url: server.url, token: (await newGuest(server.url)).token });
  const cut = (id: string, seat: number) =>
    (
      roomOf(id).driver.match.visitors.find((socket) => socket.seat === seat)!.client.ref as any
    ).terminate();

  async function pair(options = {}) {
    const people = [await person(), await person()];
    const first = await people[0].create(race, { options });
    const second = await people[1].join(race, first.id);
    open.push(first, second);
    await until(() => first.phase === "playing" && second.phase === "playing");
    return { people, first, second };
  }

  it("gives plain views, legal moves, refusals, events, the clock and the outcome", async () => {
    const { first, second } = await pair({ goal: 4, ms: 600_000 });
    const events = [];
    first.onEvent((event) => events.push(event));
    assert.deepEqual([first.moves().length, second.moves().length], [3, 0]);
    assert.ok(first.msLeft()! > 500_000 && first.msLeft()! < 660_000);
    assert.equal(await second.move({ add: 1 }), "It is not your turn.");
    assert.equal(await first.move({ add: 3 }), undefined);
    assert.deepEqual([first.view!.shared.total, events], [3, [{ type: "added" }]]);
    await second.move({ add: 1 });
    assert.deepEqual(second.outcome, { winners: [1], reason: "goal" });
  });

  it("salts the shuffle by itself, after it has seen the commitment", async () => {
    const { first, second } = await pair();
    await until(() => first.witness?.salt && second.witness?.salt);
    const { state, driver } = roomOf(first.id);
    const { machine } = driver.match;
    assert.equal(first.witness!.commitment, state.commitment);
    const salts = machine.state.salts.map(({ salt }) => salt);
    assert.deepEqual(new Set(salts), new Set([first.witness!.salt, second.witness!.salt]));
  });

  it("reconnects, and learns that a move whose answer was lost has counted", async () => {
    const { first } = await pair();
    const gate = holdCommits(server);
    const move = first.move({ add: 2 });
    await until(() => gate.held > 0);
    cut(first.id, 0);
    await until(() => first.link === "reconnecting");
    gate.release();
    assert.equal(await move, undefined);
    assert.deepEqual([first.link, first.view!.shared.total], ["online", 2]);
  });

  it("sends a move as it was when it was made", async () => {
    const { first } = await pair();
    cut(first.id, 0);
    const move = { add: 2 };
    const answer = first.move(move);
    move.add = 3;
    assert.deepEqual([await answer, first.view!.shared.total], [undefined, 2]);
  });

  /** A match that any move wins. Once its first player is cut off, they stay away until it closes. */
  async function lastMove() {
    const { token } = await newGuest(server.url);
    let away: Promise<unknown> = Promise.resolve();
    const connection = connect({ url: server.url, token: async () => (await away, token) });
    const first = await connection.create(race, { options: { goal: 1, ms: 600_000 } });
    const second = await (await person()).join(race, first.id);
    open.push(first, second);
    await until(() => first.canMove);
    away = until(() => !roomOf(first.id));
    second.onChange(() => second.outcome && second.leave());
    return { first, second };
  }

  async function cutAfterLastMove() {
    const { first, second } = await lastMove();
    const gate = holdCommits(server);
    const move = first.move({ add: 2 });
    await until(() => gate.held > 0);
    cut(first.id, 0);
    gate.release();
    return { first, second, move };
  }

  /** The network takes what this seat sends, and its socket's closing, and passes nothing on. */
  async function silence(match: { ping(): Promise<unknown> }) {
    const pings = mock.method(Room.prototype, "ping");
    await match.ping();
    const { connection } = pings.mock.calls[0].this as Room;
    mock.method(connection, "send", () => {});
    mock.method(connection, "close", () => {});
  }

  it("learns the outcome of a match that closed while it was away, and that its move counted", async () => {
    const { first, second, move } = await cutAfterLastMove();
    assert.equal(await move, undefined);
    assert.deepEqual(
      [first.link, first.phase, first.outcome],
      ["finished", "over", second.outcome],
    );
    assert.deepEqual([first.seat, first.awaited, first.msLeft()], [0, [], undefined]);
    assert.equal(first.codeOf((await first.move({ add: 1 }))!), "refused");
  });

  it("learns that a move never reached a match that has closed since", async () => {
    const { first, second } = await lastMove();
    await silence(first);
    const move = first.move({ add: 2 });
    cut(first.id, 0);
    await second.resign();
    assert.equal(first.codeOf((await move)!), "matchOver");
  });

  it("stays in doubt about its last move if a proxy answers in the server's place", async () => {
    const { fetch: real } = globalThis;
    mock.method(globalThis, "fetch", async (url, init) =>
      String(url).endsWith("/moves") ? new Response("A proxy's page") : real(url, init),
    );
    const { first, move } = await cutAfterLastMove();
    assert.equal(first.codeOf((await move)!), "unanswered");
  });

  it("gets the answer to what it asked before leaving, and then hangs up", async () => {
    const { first } = await pair();
    const heard = mock.fn();
    first.onEvent(heard);
    const gate = holdCommits(server);
    const move = first.move({ add: 2 });
    first.leave();
    await until(() => gate.held > 0);
    gate.release();
    assert.deepEqual([await move, first.link, heard.mock.callCount()], [undefined, "closed", 0]);
    await until(() => roomOf(first.id).clients.length === 1);
  });

  it("repeats the moves of a silent socket as soon as it is back, before any new one", async () => {
    const { first } = await pair();
    await silence(first);
    const requests = mock.method(Room.prototype, "request");
    const moves = [first.move({ add: 1 }), first.move({ add: 2 })];
    const stop = first.onChange(() => {
      if (first.link !== "online") return;
      stop();
      moves.push(first.move({ add: 3 }));
    });
    const timers = mock.method(globalThis, "setTimeout");
    void first.ping();
    const [giveUp] = timers.mock.calls[0].arguments;
    giveUp!();
    await until(() => moves.length === 3);
    const sent = requests.mock.calls.flatMap(({ arguments: [, body] }) => body?.move?.add ?? []);
    assert.deepEqual(sent, [1, 2, 1, 2, 3]);
    assert.equal((await Promise.all(moves))[0], undefined);
  });

  it("says that a request which it does not repeat may have counted", async () => {
    const { first, second } = await pair();
    const gate = holdCommits(server);
    const resigning = first.resign();
    await until(() => gate.held > 0);
    cut(first.id, 0);
    const refusal = await resigning;
    gate.release();
    assert.equal(first.codeOf(refusal!), "unanswered");
    await until(() => second.outcome);
  });

  it("keeps any request that found its socket closing until it is back", async () => {
    const { first, second } = await pair();
    const pings = mock.method(Room.prototype, "ping");
    await first.ping();
    (pings.mock.calls[0].this as Room).connection.close();
    assert.equal(await first.say("Hi"), undefined);
    await until(() => second.chat.length === 1);
  });

  it("puts a line that comes while it joins after the earlier ones", async () => {
    const { people, first, second } = await pair();
    await second.say("before");
    await until(() => Date.now() > second.chat[0].at + 1);
    const { request } = Room.prototype;
    const held = mock.method(Room.prototype, "request", async function (this: Room, ...parts) {
      held.mock.restore();
      await second.say("meanwhile");
      return request.apply(this, parts);
    });
    const tab = await people[0].join(race, first.id);
    open.push(tab);
    assert.deepEqual(
      tab.chat.map(({ text }) => text),
      ["before", "meanwhile"],
    );
  });

  it("blames a token function that fails, and not the server", async () => {
    const token = () => Promise.reject(new Error("The session has expired."));
    await assert.rejects(connect({ url: server.url, token }).create(race), {
      name: "JoinError",
      message: "The token function failed: The session has expired.",
    });
  });

  it("sends a move that found its socket closing as soon as it is back", async () => {
    const { first, second } = await pair();
    const requests = mock.method(Room.prototype, "request");
    await first.move({ add: 1 });
    const closing = requests.mock.calls.findLast(({ arguments: [type] }) => type === "move")!.this;
    requests.mock.restore();
    await until(() => second.canMove);
    await second.move({ add: 1 });
    await until(() => first.canMove);

    (closing as Room).connection.close();
    // The wait for a pong from the old socket never runs out.
    const { setTimeout: later } = globalThis;
    const timers = mock.method(globalThis, "setTimeout", (ring, ms, ...rest) =>
      later(ms === 5000 ? () => {} : ring, ms, ...rest),
    );
    try {
      assert.equal(await first.move({ add: 1 }), undefined);
    } finally {
      timers.mock.restore();
    }
    assert.equal(first.view!.shared.total, 3);
  });

  it("catches up with the chat that it missed, and repeats none", async () => {
    const { first, second } = await pair();
    await second.say("before");
    await until(() => first.chat.length === 1);
    cut(first.id, 0);
    await second.say("meanwhile");
    await until(() => first.link === "online" && first.chat.length > 1);
    assert.deepEqual(
      first.chat.map(({ text }) => text),
      ["before", "meanwhile"],
    );
  });

  it("does not fight a newer tab for the seat", async () => {
    const { people, first } = await pair();
    const tab = await people[0].join(race, first.id);
    open.push(tab);
    await until(() => first.link === "replaced");
    assert.match((await first.move({ add: 1 }))!, /no longer connected/);
    assert.equal(await tab.move({ add: 1 }), undefined);
  });

  it("refuses what is too large or cannot be sent, rather than trying for ever", async () => {
    const { first } = await pair();
    const loop = { add: 1, self: {} };
    loop.self = loop;
    assert.match((await first.move(loop))!, /cannot be sent/);
    assert.match((await first.move({ add: 1, note: "x".repeat(5000) }))!, /at most 4096 bytes/);
    assert.match((await first.rename("x".repeat(5000)))!, /at most 4096 bytes/);
    assert.equal(await first.move({ add: 1 }), undefined);
  });

  it("fails a join whose socket is replaced before it has the state", async () => {
    const { people, first } = await pair();
    const room = roomOf(first.id);
    const hello = mock.method(room, "onJoin", async (client, settings) => {
      hello.mock.restore();
      await room.onJoin(client, settings);
      client.ref.once("message", () => room.kickClient(client.sessionId, CLOSE_CODES.replaced));
    });
    await assert.rejects(people[0].join(race, first.id), { name: "JoinError", code: 409 });
  });

  it("gives up on a server that never answers a rejoin, and asks again", async () => {
    const { first } = await pair();
    const { roomServices } = server.service;
    const silent = mock.method(roomServices, "identify", () => {
      silent.mock.restore();
      return new Promise(() => {});
    });
    const { setTimeout: later } = globalThis;
    const timers = mock.method(globalThis, "setTimeout");
    try {
      cut(first.id, 0);
      await until(() => silent.mock.callCount() > 0);
      for (const call of timers.mock.calls) {
        const [ring, ms] = call.arguments;
        if (ms === 10_000 && /link\.[jt]s/.test(call.stack.stack!)) later(ring);
      }
    } finally {
      timers.mock.restore();
    }
    await until(() => first.link === "online", 8000);
  });

  it("says why it cannot join", async () => {
    const { first, second } = await pair();
    const stranger = await person();
    const failure = (code, message) => ({ name: "JoinError", code, message });
    await assert.rejects(stranger.join(race, "nothing"), failure(404, "There is no such match."));
    await assert.rejects(stranger.join(race, first.id), failure(409, "The match is full."));
    await first.resign();
    for (const match of [first, second]) match.leave();
    await until(() => !roomOf(first.id));
    await assert.rejects(stranger.join(race, first.id), failure(404, "The match is over."));
  });
});
