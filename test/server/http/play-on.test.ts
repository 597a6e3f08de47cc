import assert from "node:assert/strict";
import { mock } from "node:test";
import { liarsDice } from "../../../examples/liars-dice/game.ts";
import { werewolf } from "../../../examples/werewolf/game.ts";
import { tictactoe, wolf } from "../../../games/index.ts";
import { Machine } from "../../../rules/machine.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { stillOf } from "../../../rules/replay/film.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";
import { httpAs } from "../../support/http.ts";
import { roomOf, take } from "../../support/rooms.ts";
import { sdkAs, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

describe("playing on from a replay", () => {
  const settings = { games: [tictactoe, liarsDice, werewolf, wolf], data: tempFolder() };
  let server, guest, cube;

  async function playOn(id, body) {
    const headers = { authorization: `Bearer ${guest.token}` };
    const request = { method: "POST", headers, body: JSON.stringify(body) };
    const response = await fetch(`${server.url}/api/matches/${id}/play-on`, request);
    return { status: response.status, ...(await response.json()) };
  }
  const stateOf = (id) => server.service.roomServices.rooms.get(id).driver.match.machine.state;
  const replayOf = async (id) =>
    parseReplayFile(await (await fetch(`${server.url}/api/matches/${id}/replay`)).text());

  before(async () => {
    server = await testServer(settings);
    guest = await sdkGuest(server.url);
    const { id, rooms } = await startedMatch(server.url, "tictactoe", 2);
    for (let turn = 0; turn < 7; turn++) {
      await rooms[turn % 2].request("move", { move: { x: turn >> 1, y: turn % 2, z: 0 } });
    }
    cube = id;
  });
  afterEach(() => mock.restoreAll());
  after(() => server.stop());

  it("starts an unrated match there, which survives a restart and replays by itself", async () => {
    const { id } = await playOn(cube, { step: 6, seat: 0, level: "hard" });
    await server.stop();
    server = await testServer(settings);
    const room = await sdkAs(server.url, guest).joinById(id);
    assert.deepEqual(
      [...room.state.seats].map(({ name }) => name),
      [guest.name, "Hard bot"],
    );
    await room.request("move", { move: { x: 3, y: 0, z: 0 } });

    const summary = await (await fetch(`${server.url}/api/matches/${id}`)).json();
    assert.deepEqual([summary.outcome.winners, summary.rated, summary.private], [[0], false, true]);
    const replay = await replayOf(id);
    assert.ok(checkReplay(tictactoe.rules, replay).every(({ passed }) => passed));
    assert.equal(
      new ReplayPlayer(tictactoe.rules, replay).view("public").shared.cells.filter(Boolean).length,
      6,
    );
  });

  it("does not name a private match that it was taken from", async () => {
    const { id, rooms } = await startedMatch(server.url, "tictactoe", 2, { private: true });
    await rooms[0].request("move", { move: { x: 0, y: 0, z: 0 } });
    await rooms[1].request("resign");
    const practice = (await playOn(id, { step: 1, seat: 1 })).id;
    await roomOf(practice).halt("stopped");
    const { entries } = await replayOf(practice);
    assert.equal(entries.find(({ type }) => type === "start")!.from!.match, "");
  });

  it("has a bot move if it is the bot's turn", async () => {
    const { id } = await playOn(cube, { step: 6, seat: 1 });
    assert.deepEqual((await until(() => stateOf(id).outcome)).winners, [0]);
  });

  it("keeps the seat's own secrets, redraws the others, and leaves out those who are out", async () => {
    const { id, rooms } = await startedMatch(server.url, "liars-dice", 3, { seed: "dice" });
    const { hands } = structuredClone(stateOf(id).world);
    for (const seat of [1, 2]) await rooms[seat].request("resign");
    const redrawn = new Set();
    for (let again = 0; again < 4; again++) {
      const { world, seats, wait } = stateOf((await playOn(id, { step: 1, seat: 0 })).id);
      assert.deepEqual(
        [world.hands[0], world.hands[1], wait.dueAt - wait.since],
        [hands[0], [], 45_000],
      );
      assert.deepEqual(
        seats.map(({ out }) => out),
        [undefined, "resigned", undefined],
      );
      redrawn.add(world.hands[2].join());
    }
    assert.ok(redrawn.size > 1);
    assert.match((await playOn(id, { step: 1, seat: 1 })).error, /Seat 1 is not in the match/);
  });

  it("carries over no offer of a draw", async () => {
    const { id, rooms } = await startedMatch(server.url, "tictactoe", 2);
    await rooms[1].request("move", { move: { draw: "offer" } });
    await rooms[0].request("move", { move: { draw: "accept" } });
    const { world, phase } = stateOf((await playOn(id, { step: 1, seat: 0 })).id);
    assert.deepEqual([phase, world.drawOffers], ["playing", undefined]);
  });

  it("neither offers nor gives a dead player's seat", async () => {
    const { id } = await startedMatch(server.url, "werewolf", 7);
    const { driver } = roomOf(id);
    const wolfSeat = stateOf(id).world.roles.indexOf("wolf");
    const target = stateOf(id).world.roles.indexOf("villager");
    await take(driver, { type: "move", seat: wolfSeat, move: { type: "pick", target } });
    for (let wait = 0; wait < 2; wait++) await take(driver, { type: "timeout" });
    await driver.ask({ type: "step", step: { type: "halt", reason: "stopped" } });
    const player = new ReplayPlayer(werewolf.rules, await replayOf(id));
    player.seek(2);
    const { playable } = stillOf(player, "spectator");
    assert.deepEqual(playable, [0, 1, 2, 3, 4, 5, 6].toSpliced(target, 1));
    assert.match((await playOn(id, { step: 2, seat: target })).error, /nothing left to do/);
  });

  it("goes on in real time too", async () => {
    const { id, rooms } = await startedMatch(server.url, "wolf", 1);
    await until(() => stateOf(id).turns > 5);
    await rooms[0].request("resign");
    const next = await playOn(id, { step: 5, seat: 0 });
    assert.equal(stateOf(next.id).turns, 5);
    await guestAt(next.id);
    await until(() => stateOf(next.id).turns > 5);
  });
  const guestAt = (id) => sdkAs(server.url, guest).joinById(id);

  it("asks the rules nothing about a moment past the end", async () => {
    const steps = mock.method(Machine.prototype, "apply");
    assert.match((await playOn(cube, { step: 1e9, seat: 0 })).error, /over by then/);
    assert.equal(steps.mock.calls.filter(({ arguments: [{ type }] }) => type === "join").length, 0);
  });

  it("gives up on rules that do not return, and serves the next", async () => {
    const { apply } = Machine.prototype;
    const { secret } = (await replayOf(cube)).header;
    // Only that match's replay hangs, and not the matches that are still running.
    mock.method(Machine.prototype, "apply", function (this: Machine, step, isStored) {
      while (this.header.secret === secret && step.type === "start");
      return apply.call(this, step, isStored);
    });
    const { status, error } = await playOn(cube, { step: 6, seat: 0 });
    assert.deepEqual([status, error], [503, "The game's code took too long. Try again."]);
    mock.restoreAll();
    assert.equal((await playOn(cube, { step: 6, seat: 0 })).status, 200);
  });

  it("stops once its caller has gone, and opens nothing", async () => {
    const { store, roomServices } = server.service;
    const open = store.finishedPages.bind(store);
    const caller = new AbortController();
    const connections = [];
    server.colyseus.transport.server.once("request", ({ socket }) => connections.push(socket));
    let read = 0;
    mock.method(store, "finishedPages", async (id) => {
      const match = await open(id);
      async function* pages() {
        caller.abort();
        await until(() => connections[0].closed);
        try {
          for await (const page of match.pages) for (const entry of page) yield (read++, [entry]);
        } finally {
          mock.restoreAll();
        }
      }
      return { ...match, pages: pages() };
    });
    const rooms = roomServices.rooms.size;
    const body = { step: 6, seat: 0 };
    const { call } = httpAs(server.url, guest.token);
    await assert.rejects(call("POST", `/matches/${cube}/play-on`, body, caller.signal));
    await until(() => read > 0);
    assert.equal((await playOn(cube, body)).status, 200);
    assert.ok(read === 1 && roomServices.rooms.size <= rooms + 1);
  });

  it("refuses a match that is not over, a moment past its end, and a bad request", async () => {
    const { id: live } = await startedMatch(server.url, "liars-dice", 2);
    const tries = [
      [live, { step: 0, seat: 0 }],
      [cube, { step: 7, seat: 0 }],
      [cube, { step: 1e9, seat: 0 }],
      [cube, { step: 0, seat: 2 }],
      [cube, { step: -1, seat: 0 }],
    ];
    const statuses = [];
    for (const [id, body] of tries) statuses.push((await playOn(id, body)).status);
    assert.deepEqual(statuses, [404, 409, 409, 409, 400]);
  });
});
