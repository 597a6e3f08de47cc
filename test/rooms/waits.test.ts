import assert from "node:assert/strict";
import { connect, newGuest } from "../../client/net/connection.ts";
import { tictactoe } from "../../games/index.ts";
import { roomOf, take, useServer } from "../support/rooms.ts";
import { scripted } from "../support/scripted.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";
import { virtualServer } from "../support/virtual.ts";

const HOUR = 3_600_000;

describe("waits in a room", () => {
  const server = useServer({ games: [scripted, tictactoe] });
  const open: { leave(): unknown }[] = [];
  afterEach(() => open.splice(0).forEach((each) => void each.leave()));

  async function table(game, options, count = 3) {
    const people = [];
    for (let seat = 0; seat < count; seat++) {
      people.push(connect({ url: server.url, token: (await newGuest(server.url)).token }));
    }
    const seats = [await people[0].create(game, { options })];
    for (const person of people.slice(1)) seats.push(await person.join(game, seats[0].id));
    open.push(...seats);
    await until(() => seats.every(({ phase }) => phase === "playing"));
    return { people, seats };
  }

  function passDeadline(id: string) {
    const { driver } = roomOf(id);
    return take(driver, { type: "timeout" });
  }

  it("tell nobody else who is awaited in secret, or that anyone has moved", async () => {
    async function night(wait: number[]) {
      const waits = [{ wait: [0] }, { wait, ms: HOUR, secret: true }, { wait: [2] }];
      const { id, rooms } = await startedMatch(server.url, "scripted", 3, { options: { waits } });
      const watcher = await (await sdkGuest(server.url)).joinById(id, { spectate: true });
      open.push(...rooms, watcher);
      await rooms[0].request("move", { move: "move" });
      const others = [rooms[2], watcher];
      // A reply comes after whatever was sent before it.
      const flush = () => Promise.all(others.map((room) => room.request("hello")));
      await flush();
      const asides = others.map(({ messages }) => messages.at(-1));
      const before = JSON.stringify(roomOf(id).inspect().state);
      for (const room of others) room.frames.length = 0;
      for (const seat of wait) await rooms[seat].request("move", { move: "move" });
      await flush();
      assert.deepEqual(
        others.map(({ frames }) => frames.length),
        [1, 1],
      );
      assert.equal(JSON.stringify(roomOf(id).inspect().state), before);
      await passDeadline(id);
      await until(() => watcher.state.awaited === "2");
      const { awaited, wait: number, secretWait } = JSON.parse(before);
      return { asides, awaited, number, secretWait, next: watcher.state.wait };
    }
    const nobody = await night([]);
    assert.equal(nobody.awaited, "");
    assert.deepEqual(await night([0]), nobody);
    assert.deepEqual(await night([0, 1]), nobody);
  });

  it("tell a seat whether it may move in secret, after its move and after a new join too", async () => {
    const waits = [[0, 1], [2]].map((wait) => ({ wait, ms: HOUR, secret: true }));
    const { people, seats } = await table(scripted, { waits });
    const told = () => seats.map(({ canMove, awaited }) => [canMove, awaited]);
    assert.deepEqual(told(), [
      [true, [0]],
      [true, [1]],
      [false, []],
    ]);
    assert.deepEqual(seats[2].moves(), ["whisper", "agree"]);
    assert.equal(await seats[0].move("move"), undefined);
    assert.deepEqual(told(), [
      [false, []],
      [true, [1]],
      [false, []],
    ]);
    for (const seat of [0, 1])
      open.push((seats[seat] = await people[seat].join(scripted, seats[2].id)));
    assert.deepEqual(told(), [
      [false, []],
      [true, [1]],
      [false, []],
    ]);
    await passDeadline(seats[0].id);
    await until(() => seats.every(({ view }) => view.shared.step === 1));
    assert.deepEqual(told(), [
      [false, []],
      [false, []],
      [true, [2]],
    ]);
  });

  it("show time banks, of which the awaited seat's runs, and end the match when one is empty", async () => {
    const options = { players: 2, clock: { bankMs: HOUR, incrementMs: HOUR } };
    const { seats } = await table(
      scripted,
      { ...options, waits: [{ wait: [0] }, { wait: [1] }] },
      2,
    );
    await until(() => seats[0].banks()[0] < HOUR - 5);
    assert.equal(seats[0].banks()[1], HOUR);
    await seats[0].move("move");
    assert.deepEqual(
      seats[0].banks().map((ms) => Math.round(ms / HOUR)),
      [2, 1],
    );

    const quick = { players: 2, clock: { bankMs: 300 }, waits: [{ wait: [1] }] };
    const { rooms } = await startedMatch(server.url, "scripted", 2, { options: quick });
    open.push(...rooms);
    await until(() => rooms[0].state.phase === "over");
    assert.deepEqual([[...rooms[0].state.outcome.winners], rooms[0].state.banks], [[0], "300 0"]);
  });

  it("carry teams and ranks to clients and to the API", async () => {
    const outcome = {
      winners: [0, 2],
      reason: "won",
      teams: [[0, 2], [1]],
      ranks: { 0: 1, 1: 2, 2: 1 },
    };
    const { seats } = await table(scripted, { waits: [{ wait: [0] }], outcome });
    await seats[0].move("move");
    assert.deepEqual(seats[0].outcome, outcome);
    const summary = await (await fetch(new URL(`api/matches/${seats[0].id}`, server.url))).json();
    assert.deepEqual(summary.outcome, outcome);
    assert.equal(summary.seats[0].ratingChange, summary.seats[2].ratingChange);
  });

  it("carry a draw offer", async () => {
    const { seats } = await table(tictactoe, { clock: "3 days" }, 2);
    assert.equal(Math.round(seats[0].msLeft() / HOUR), 72);
    assert.equal(await seats[1].move({ draw: "offer" }), undefined);
    assert.deepEqual([seats[1].view.shared.drawOffers, seats[1].awaited], [[1], [0]]);
    await seats[0].move({ x: 0, y: 0, z: 0 });
    assert.equal(seats[0].view.shared.drawOffers, undefined);
    await seats[0].move({ draw: "offer" });
    await seats[1].move({ draw: "accept" });
    assert.deepEqual(seats[1].outcome, { winners: [], reason: "agreed" });
  });

  it("keep their deadline through a draw offer", async () => {
    // On real time, a slow commit would be given back and so move the deadline.
    const virtual = virtualServer();
    const { rooms } = await virtual.startedMatch(tictactoe, 2, { options: { clock: "3 days" } });
    const { state } = rooms[1];
    const { deadline } = state;
    assert.equal(Math.round(deadline / HOUR), 72);
    await virtual.time.pass(1000);
    await rooms[1].request("move", { move: { draw: "offer" } });
    assert.deepEqual([rooms[1].view.shared.drawOffers, state.deadline], [[1], deadline]);
  });

  it("give each line of chat to its channel's readers alone, then and later", async () => {
    const { people, seats } = await table(scripted, { players: 4, waits: [{ wait: [0] }] }, 4);
    const { id } = seats[0];
    const watcher = await (await sdkGuest(server.url)).joinById(id, { spectate: true });
    open.push(watcher);
    assert.deepEqual(
      seats.map(({ channels }) => channels.map(({ name }) => name)),
      [["table", "pair"], ["table", "pair"], ["table"], []],
    );
    assert.equal(await seats[0].say("psst", "pair"), undefined);
    assert.equal(await seats[2].say("me too", "pair"), "You cannot write there now.");
    assert.equal(await seats[3].say("boo"), "You cannot write there now.");
    assert.match(
      await refusalOf(watcher.request("chat", { text: "hint", channel: "table" })),
      /cannot write/,
    );
    await watcher.request("chat", { text: "aside" });
    await seats[1].say("hello");
    const heard = ({ chat }) =>
      chat.map(({ channel = "", text }) => `${channel}:${text}`).join(" ");
    await until(() => seats.every((seat) => heard(seat).endsWith("hello")));
    const expected = ["pair:psst :hello", "pair:psst :hello", ":hello", ":hello"];
    assert.deepEqual(seats.map(heard), expected);
    assert.deepEqual(Object.keys(seats[1].chat[0]).sort(), [
      "at",
      "channel",
      "name",
      "player",
      "text",
    ]);
    assert.equal(heard(await watcher.request("hello")), "spectators:aside :hello");
    for (const seat of [0, 1, 2, 3])
      open.push((seats[seat] = await people[seat].join(scripted, id)));
    assert.deepEqual(seats.map(heard), expected);

    await seats[0].move("move");
    assert.equal(await seats[0].say("too late", "pair"), "You cannot write there now.");
    assert.equal(await seats[3].say("well played"), undefined);
  });
});
