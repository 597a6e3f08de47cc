import assert from "node:assert/strict";
import { holdCommits, roomOf, useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";
import { virtualServer } from "../support/virtual.ts";
import { tictactoe } from "../../games/index.ts";
import { jumble, race } from "../support/games.ts";

describe("a move", () => {
  const server = useServer({ games: [race, jumble, tictactoe] });
  const stirs = (room) => 1_000_000 - room.state.shared.stirs;

  it("is neither shown nor answered before its commit", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2);
    const gate = holdCommits(server);
    let answered = false;
    const move = rooms[0].request("move", { move: { add: 3 } }).then(() => (answered = true));
    await until(() => gate.held > 0);
    // A round trip on each socket: whatever had been sent would have come before it.
    await Promise.all(rooms.map((room) => room.request("hello")));
    assert.deepEqual([answered, rooms[1].state.shared.total, rooms[0].messages], [false, 0, []]);
    gate.release();
    await move;
    assert.equal(rooms[0].state.shared.total, 3);
    assert.deepEqual(rooms[0].messages, [{ type: "event", body: { type: "added" } }]);
    await until(() => rooms[1].state.shared.total === 3);
    assert.deepEqual(rooms[1].messages, []);
  });

  it("counts once when it is sent twice, or again after a reconnection", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "jumble", 2);
    const body = { move: { changes: 1 }, id: "m1" };
    await Promise.all([rooms[0].request("move", body), rooms[0].request("move", body)]);
    const again = await guests[0].joinById(id);
    await again.request("move", body);
    assert.equal(stirs(again), 1);
    await rooms[1].request("move", body);
    assert.equal(stirs(rooms[1]), 2);
  });

  it("may use the id of one that was refused", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2);
    await refusalOf(rooms[0].request("move", { move: { add: 9 }, id: 1 }));
    await rooms[0].request("move", { move: { add: 1 }, id: 1 });
    assert.equal(rooms[0].state.shared.total, 1);
  });

  it("counts once when its commit happened but reported an error", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2, { options: { goal: 3 } });
    const { roomServices, store } = server.service;
    const journal = roomServices.journal;
    roomServices.journal = {
      close: journal.close,
      async append(write) {
        roomServices.journal = journal;
        await journal.append(write);
        throw new Error("the connection broke");
      },
    };
    await rooms[0].request("move", { move: { add: 3 } });
    const { entries } = (await store.finished(id))!;
    assert.equal(entries.filter(({ type }) => type === "move").length, 1);
    assert.equal(rooms[0].state.stalled, false);
  });

  it("that waits behind a failing commit is never refused when it is sent again", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "jumble", 3);
    const stir = (room, moveId) => room.request("move", { move: { changes: 1 }, id: moveId });
    const { roomServices } = server.service;
    const journal = roomServices.journal;
    let fail;
    const failure = new Promise((_, reject) => (fail = reject));
    roomServices.journal = { close: journal.close, append: () => failure };
    try {
      const moves = [stir(rooms[0], 1)];
      await until(() => roomOf(id).driver.match.machine.state.seats[0].moveIds.includes(1));
      moves.push(stir(rooms[1], 1));
      const repeats = [stir(rooms[2], 1)];
      await until(() => roomOf(id).driver.match.visitors.every(({ waiting }) => waiting === 1));
      fail(new Error("the disk is full"));
      await until(() => rooms[1].state.stalled);

      moves.push(stir(rooms[1], 1));
      const answers = Promise.allSettled(moves);
      assert.match(await refusalOf(stir(rooms[1], 2)), /cannot save moves/);
      // With more repeats than may wait, the socket goes and none is answered.
      repeats.push(...Array.from({ length: 256 }, () => stir(rooms[2], 1)));
      for (const cause of await Promise.all(repeats.map(refusalOf))) {
        assert.match(cause, /connection closed/);
      }
      roomServices.journal = journal;
      assert.deepEqual(
        (await answers).filter(({ status }) => status === "rejected"),
        [],
      );
    } finally {
      roomServices.journal = journal;
    }
    assert.equal(stirs(await guests[2].joinById(id)), 3);
  });

  it("that is bad gets its cause, and the match does not notice", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2);
    const before = rooms[1].frames.length;
    for (const [type, body, cause] of [
      ["move", undefined, /expected \{ move, id\? \}/],
      ["move", [1], /expected \{ move, id\? \}/],
      ["move", {}, /^Bad move: .*expected object/],
      ["move", { move: { add: 1.5 } }, /^Bad move: add: .*expected int/],
      ["move", { move: { add: NaN } }, /^Bad move: add/],
      ["move", { move: { add: 4 } }, /^Add 1, 2 or 3\.$/],
      ["move", { move: { add: 1 }, id: {} }, /^Bad id/],
      ["move", { move: { add: 1 }, id: "x".repeat(65) }, /^Bad id/],
      ["chat", { text: " " }, /^Bad chat: text: it cannot be empty/],
      ["chat", { text: "a\u001b[2J\u202e" }, /cannot hold control characters/],
      ["chat", { text: "x".repeat(501) }, /at most 500 characters/],
      ["rename", { name: "a\nb" }, /control characters/],
      ["rename", { name: 5 }, /^Bad name/],
      ["addBot", { level: "god" }, /^Bad bot: level/],
      ["start", undefined, /The match has started/],
    ]) {
      assert.match(await refusalOf(rooms[0].request(type, body)), cause);
    }
    assert.equal(
      await refusalOf(rooms[1].request("move", { move: { add: 1 } })),
      "It is not your turn.",
    );
    assert.equal(rooms[1].frames.length, before + 1);
  });

  it("starts the next clock, which chat, a rename and a rejoin leave alone", async () => {
    // On real time, a slow commit would be given back and so move the deadline.
    const virtual = virtualServer();
    const { id, guests, rooms } = await virtual.startedMatch(race, 2, {
      options: { ms: 600_000 },
    });
    const { deadline } = rooms[0].state;
    await virtual.time.pass(1000);
    await rooms[0].request("chat", { text: "hm" });
    await rooms[0].request("rename", { name: "Slow" });
    const back = await guests[0].joinById(id);
    assert.deepEqual([back.state.awaited, back.state.deadline], ["0", deadline]);
    await back.request("move", { move: { add: 1 } });
    assert.equal(back.state.awaited, "1");
    assert.ok(back.state.deadline > deadline);
  });

  it("in the 4×4×4 cube costs each client at most 25 bytes, its reply included", async () => {
    const { rooms } = await startedMatch(server.url, "tictactoe", 2, { options: { size: 4 } });
    for (let move = 0; move < 6; move++) {
      for (const room of rooms) room.frames.length = 0;
      const seat = move % 2;
      await rooms[seat].request("move", { move: { x: move >> 1, y: seat, z: 3 }, id: move });
      await until(() => rooms.every((room) => room.state.awaited === String(1 - seat)));
      for (const { frames } of rooms) assert.ok(Buffer.concat(frames).length <= 25);
    }
  });

  it("in a busy room shares its patch with others", async () => {
    const { rooms } = await startedMatch(server.url, "jumble", 2);
    let patches = 0;
    rooms[0].onStateChange(() => patches++);
    await Promise.all(
      Array.from({ length: 200 }, () => rooms[0].request("move", { move: { changes: 1 } })),
    );
    assert.equal(stirs(rooms[0]), 200);
    assert.ok(patches < 100, String(patches));
  });
});

describe("chat", () => {
  const server = useServer({
    rateLimits: true,
    limits: { remarkBurst: 3, remarksPerSecond: 0.001 },
  });

  it("reaches all, greets a latecomer, has a rate, and stays out of the replay", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2, { table: "back room" });
    for (const text of ["<i>one</i>", "two", "three"]) await rooms[1].request("chat", { text });
    assert.match(await refusalOf(rooms[1].request("chat", { text: "four" })), /too fast/);
    await until(() => rooms[0].messages.length === 3);
    const { name, text } = rooms[0].messages[0].body;
    assert.deepEqual([name, text], ["P1", "<i>one</i>"]);

    const watcher = await (await sdkGuest(server.url)).joinById(id, { spectate: true });
    assert.deepEqual(
      (await watcher.request("hello")).chat,
      rooms[0].messages.slice(0, 3).map(({ body }) => body),
    );
    await rooms[0].request("resign");
    const replay = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    assert.match(replay, /"resigned"/);
    assert.doesNotMatch(replay, /three|back room|eyJ/);
  });
});
