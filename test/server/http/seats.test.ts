import assert from "node:assert/strict";
import { schema, t } from "@colyseus/schema";
import { z } from "zod";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { wolf } from "../../../games/wolf/game.ts";
import { defineGame } from "../../../match/game.ts";
import { turnRules } from "../../../rules/contract.ts";
import { turnShape } from "../../../schema/api.ts";
import { stall } from "../../fixtures/stall.ts";
import { jumble, race } from "../../support/games.ts";
import { httpAs, httpDuel, httpGuest } from "../../support/http.ts";
import { holdCommits, roomOf, useServer } from "../../support/rooms.ts";
import { sdkAs, sdkGuest } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

/** Seat 0 acts in secret. The views hold more than the schemas let out. */
const night = defineGame({
  name: "night",
  rules: turnRules({
    seats: 2,
    move: z.object({ act: z.int() }),
    setup: () => ({ acts: 0 }),
    shared: () => ({ moon: 0.1, undeclared: "leak" }) as { moon: number },
    own: ({ acts }, seat) => ({ acts: seat === 0 ? acts : 0, hidden: "leak" }) as { acts: number },
    fixed: () => ({ village: "Lower Ham" }),
    moves: () => [{ act: 1 }],
    play: (world) => void world.acts++,
    next: () => ({ wait: [0], ms: 600_000, secret: true }),
  }),
  schema: { shared: schema({ moon: t.float32() }), own: schema({ acts: t.uint8() }) },
});

const pollsIn = (id: string) =>
  roomOf(id).driver.match.visitors.reduce((sum, { http }) => sum + (http?.polls ?? 0), 0);

describe("a seat over HTTP", () => {
  const server = useServer({
    games: [race, jumble, night, wolf],
    limits: { pollsPerPlayer: 2, polls: 3 },
  });

  it("plays a match from its creation to its outcome", async () => {
    const [ann, bob] = [await httpGuest(server.url), await httpGuest(server.url)];
    const { id } = await ann.create("race", { options: { goal: 4, ms: 60_000 } });
    const lobby = { status: 200, phase: "lobby", seat: 0, canMove: false, moves: [], wait: 0 };
    assert.deepEqual(await ann.turn(id), lobby);
    const waiting = ann.turn(id, 60);
    assert.equal((await bob.join(id)).seat, 1);
    const { status, ...turn } = await waiting;
    assert.deepEqual([status, turnShape.strict().parse(turn).canMove], [200, true]);
    assert.deepEqual(turn.moves, [{ add: 1 }, { add: 2 }, { add: 3 }]);
    assert.ok(turn.msLeft > 0 && turn.msLeft <= 60_000);

    const bobs = bob.turn(id, 60);
    assert.equal((await ann.move(id, { add: 3 }, { wait: turn.wait })).status, 200);
    assert.equal((await bobs).view.shared.total, 3);
    const end = ann.turn(id, 60);
    await bob.move(id, { add: 1 }, { id: "last" });
    assert.deepEqual((await end).outcome, { winners: [1], reason: "goal" });

    roomOf(id).driver.send({ type: "retire" });
    await until(async () => !(await ann.call("GET", `/matches/${id}`)).open);
    assert.deepEqual((await ann.turn(id, 60)).outcome, { winners: [1], reason: "goal" });
    assert.equal((await ann.move(id, { add: 1 })).reason, "matchOver");
    assert.equal((await bob.move(id, { add: 1 }, { id: "last" })).status, 200);
    assert.equal((await ann.move(id, { add: 1 }, { id: "last" })).reason, "matchOver");
  });

  it("is refused as a socket is, with a status and a code", async () => {
    const { id, ann, bob } = await httpDuel(server.url, "race");
    const stranger = await httpGuest(server.url);
    const { wait } = await ann.turn(id);
    for (const [asking, status, reason, sentence] of [
      [bob.move(id, { add: 1 }), 409, "notYourTurn", /not your turn/],
      [ann.move(id, { add: 9 }), 409, "refused", /Add 1, 2 or 3/],
      [ann.move(id, { add: "x" }), 409, "badRequest", /Bad move: add/],
      [ann.move(id, { add: 1 }, { wait: wait - 1 }), 409, "staleMove", /too late/],
      [ann.move(id, { add: 1 }, { id: {} }), 400, "badRequest", /id: give a number/],
      [ann.move(id, "x".repeat(5000)), 413, "refused", /4096 bytes/],
      [stranger.move(id, { add: 1 }), 409, "noSeat", /no seat/],
      [stranger.turn(id), 403, "noSeat", /no seat/],
      [stranger.join(id), 409, "matchFull", /full/],
      [ann.turn(id, -1), 400, "badRequest", /seconds/],
      [ann.turn("nothing"), 404, "refused", /no such match/],
      [ann.create("chess"), 404, "refused", /no such game/],
      [ann.create("race", { options: { goal: 0 } }), 400, "badRequest", /goal/],
      [ann.create("wolf"), 400, "needsSocket", /real-time/],
      [ann.join(await server.openMatch("wolf")), 400, "needsSocket", /real-time/],
      [httpAs(server.url, "forged").turn(id), 401, "refused", /token/],
    ] as const) {
      const answer = await asking;
      assert.match(answer.error, sentence);
      assert.deepEqual([answer.status, answer.reason], [status, reason], answer.error);
    }
    assert.equal((await ann.turn(id)).view.shared.total, 0);
  });

  it("is shown nothing before its commit, and counts a repeated move once", async () => {
    const { id, ann, bob } = await httpDuel(server.url, "race");
    const gate = holdCommits(server);
    const tries = [1, 2].map(() => ann.move(id, { add: 2 }, { id: "a" }));
    await until(() => gate.held > 0);
    const before = await bob.turn(id);
    assert.deepEqual([before.canMove, before.view.shared.total], [false, 0]);
    gate.release();
    for (const answer of await Promise.all(tries)) assert.equal(answer.status, 200);
    await bob.move(id, { add: 1 });
    assert.equal((await ann.move(id, { add: 2 }, { id: "a" })).status, 200);
    assert.equal((await ann.turn(id)).view.shared.total, 3);
  });

  it("sees just what its own socket sees, which stays connected", async () => {
    const ann = await httpGuest(server.url);
    const { id } = await ann.create("jumble");
    await (await httpGuest(server.url)).join(id);
    assert.equal((await ann.call("POST", `/matches/${id}/start`)).status, 200);
    const match = await connect({ url: server.url, token: ann.token }).join(jumble, id);
    try {
      for (let stir = 0; stir < 8; stir++) {
        await ann.move(id, { changes: 20 });
        const { view, moves } = await ann.turn(id);
        await until(() => match.view!.shared.stirs === view.shared.stirs);
        assert.deepEqual([view, moves], [match.view, match.moves()]);
      }
      assert.equal(match.link, "online");
    } finally {
      match.leave();
    }
  });

  it("learns neither undeclared fields nor who moves in a secret wait", async () => {
    const { id, ann, bob } = await httpDuel(server.url, "night");
    const { msLeft: _, ...before } = await bob.turn(id);
    const fixed = { village: "Lower Ham" };
    assert.deepEqual(before.view, { shared: { moon: Math.fround(0.1) }, own: { acts: 0 }, fixed });
    const hangUp = new AbortController();
    const polling = bob.turn(id, 60, hangUp.signal);
    await until(() => pollsIn(id) === 1);
    await ann.move(id, { act: 1 });
    assert.equal((await ann.turn(id)).view.own.acts, 1);
    const { msLeft: __, ...after } = await bob.turn(id, 0.01);
    assert.deepEqual(after, before);
    hangUp.abort();
    await assert.rejects(polling, { name: "AbortError" });
  });

  it("has only so many long polls, and gets one back by hanging up", async () => {
    const [first, second] = [
      await httpDuel(server.url, "race"),
      await httpDuel(server.url, "race"),
    ];
    const hangUp = new AbortController();
    const polls = [first, first, second].map(({ id, bob }) => bob.turn(id, 9999, hangUp.signal));
    await until(() => pollsIn(first.id) + pollsIn(second.id) === 3);
    for (const { id, bob } of [first, second]) {
      assert.equal((await bob.turn(id, 1)).reason, "tooManyPolls");
      assert.equal((await bob.turn(id)).status, 200);
    }
    hangUp.abort();
    await Promise.allSettled(polls);
    await until(async () => (await first.bob.turn(first.id, 0.01)).status === 200);
  });

  it("is listed, met by quick match, and may add a bot, resign and be removed", async () => {
    const ann = await httpGuest(server.url);
    const options = { goal: 77 };
    const { id } = await ann.create("race", { options });
    await until(async () => (await (await fetch(`${server.url}/api/matches`)).text()).includes(id));
    const room = await (await sdkGuest(server.url)).joinOrCreate("race", { options });
    await until(() => room.state.phase === "playing");
    assert.deepEqual([room.roomId, room.state.seats[0].connected], [id, true]);
    await ann.call("POST", `/matches/${id}/resign`);
    assert.deepEqual((await ann.turn(id)).outcome.winners, [1]);

    const solo = (await ann.create("race")).id;
    await ann.call("POST", `/matches/${solo}/bots`, { level: "easy" });
    await ann.move(solo, { add: 1 });
    assert.equal((await ann.turn(solo, 60)).view.shared.total, 2);
    await roomOf(solo).removePlayer(ann.id);
    assert.equal((await ann.turn(solo)).status, 403);
  });
});

describe("a long poll", () => {
  const server = useServer({ games: [stall] });

  it("ends when its seat is offered an action out of turn", async () => {
    const { id, ann, bob } = await httpDuel(server.url, "stall");
    await ann.turn(id, 5);
    await bob.turn(id);
    let offered;
    void bob.turn(id, 25).then(({ moves }) => (offered = moves));
    await until(() => roomOf(id).driver.match.visitors.some(({ http }) => http!.polls > 0));
    await ann.move(id, { action: "offer", answer: { price: 2 } });
    assert.match(JSON.stringify(await until(() => offered, 15_000)), /accept/);
  });
});

describe("a seat over HTTP, within the limits of a socket", () => {
  const server = useServer({
    rateLimits: true,
    limits: { messagesPerSecond: 1, messageBurst: 12, matchesPerPlayer: 1, lobbyAwayMs: 1 },
  });

  it("shares a player's rate and their count of matches", async () => {
    const { id, ann } = await httpDuel(server.url, "race");
    const answers = await Promise.all(Array.from({ length: 60 }, () => ann.move(id, { add: 9 })));
    assert.ok(answers.some(({ status, reason }) => status === 429 && reason === "tooFast"));
    assert.match((await ann.create("race")).error, /1 unfinished/);
  });

  it("keeps its seat in a lobby between requests, while a socket that left does not", async () => {
    const ann = await httpGuest(server.url);
    const { id } = await ann.create("jumble");
    await (await sdkAs(server.url, await newGuest(server.url)).joinById(id)).leave();
    await until(() => roomOf(id).state.seats.length === 1);
    assert.equal((await ann.turn(id)).seat, 0);
  });
});

describe("a seat over HTTP, in a match that sleeps", () => {
  const server = useServer({ limits: { sleepMs: 1 } });

  it("lets it sleep between requests, wakes it with each, and starts it without coming back", async () => {
    const [ann, bob] = [await httpGuest(server.url), await httpGuest(server.url)];
    const { id } = await ann.create("race", { options: { goal: 40, ms: 600_000 } });
    await until(() => !roomOf(id));
    assert.equal((await bob.join(id)).phase, "playing");
    await until(() => !roomOf(id));
    async function play(player: typeof ann) {
      for (let turn; (turn = await player.turn(id, 60)).phase !== "over";) {
        assert.equal((await player.move(id, { add: 1 }, { wait: turn.wait })).status, 200);
      }
    }
    await Promise.all([play(ann), play(bob)]);
    assert.equal((await ann.turn(id)).view.shared.total, 40);
  });
});

describe("a seat over HTTP, across a restart", () => {
  it("is present without a request, and its repeated move still counts once", async () => {
    const settings = { games: [race], data: tempFolder() };
    let server = await testServer(settings);
    try {
      const { id, ann } = await httpDuel(server.url, "race");
      await ann.move(id, { add: 2 }, { id: 1 });
      const waiting = (await ann.create("race", { options: { ms: 30_000 } })).id;
      await server.stop();
      server = await testServer(settings);

      const room = await (await sdkGuest(server.url)).joinById(waiting);
      await until(() => room.state.phase === "playing");
      assert.equal(room.state.seats[0].connected, true);
      const again = httpAs(server.url, ann.token);
      assert.equal((await again.move(id, { add: 2 }, { id: 1 })).status, 200);
      assert.equal((await again.turn(id)).view.shared.total, 2);
    } finally {
      await server.stop();
    }
  });
});
