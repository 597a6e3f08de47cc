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
  afterEach(() => open.splice(0).forEach((match) => match.leave()));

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

  it("learns the outcome of a match that closed while it was away", async () => {
    const { token } = await newGuest(server.url);
    let away: Promise<unknown> = Promise.resolve();
    const connection = connect({ url: server.url, token: async () => (await away, token) });
    const first = await connection.create(race, { options: { goal: 1, ms: 600_000 } });
    const second = await (await person()).join(race, first.id);
    open.push(first, second);
    await until(() => first.canMove);
    const gate = holdCommits(server);
    const move = first.move({ add: 2 });
    await until(() => gate.held > 0);
    away = until(() => !roomOf(first.id));
    cut(first.id, 0);
    gate.release();
    await until(() => second.outcome);
    second.leave();
    assert.equal(first.codeOf((await move)!), "unanswered");
    assert.deepEqual(
      [first.link, first.phase, first.outcome],
      ["finished", "over", second.outcome],
    );
    assert.deepEqual([first.seat, first.awaited, first.msLeft()], [0, [], undefined]);
    assert.equal(first.codeOf((await first.move({ add: 1 }))!), "refused");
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
