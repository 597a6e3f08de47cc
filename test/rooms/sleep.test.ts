import assert from "node:assert/strict";
import { mock } from "node:test";
import { timeOf } from "../../match/match.ts";
import { matchMaker } from "@colyseus/core";
import type { ServerSettings } from "../../server/server.ts";
import { BUILT_IN_GAMES } from "../../server/loader/catalog.ts";
import { ADMIN, adminAt } from "../support/admin.ts";
import { race } from "../support/games.ts";
import { refusalOf, sdkAs, sdkGuest, startedMatch, type SdkGuest } from "../support/sdk.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const DAY_MS = 86_400_000;

describe("a match that nobody is connected to", () => {
  let server: TestServer;
  let settings: Partial<ServerSettings>;
  afterEach(() => server?.stop());

  async function start(limits = {}, more = {}) {
    const games = [BUILT_IN_GAMES, race];
    settings = { games, data: tempFolder(), limits: { sleepMs: 1, ...limits }, ...more };
    server = await testServer(settings);
  }
  async function restart() {
    await server.stop();
    server = await testServer({ ...settings, port: server.port });
  }
  const asleep = (id: string) =>
    until(async () => {
      const sleepers = await server.service.store.asleep(99);
      return !matchMaker.getLocalRoomById(id) && sleepers.find((each) => each.id === id);
    });
  const ended = (id: string) =>
    until(async () => (await server.service.store.summary(id))!.outcome);
  async function left(options: object) {
    const match = await startedMatch(server.url, "race", 2, { options });
    await Promise.all(match.rooms.map((room) => room.leave()));
    return match;
  }
  const me = async ({ token }: SdkGuest) =>
    (await fetch(`${server.url}/api/me`, { headers: { authorization: `Bearer ${token}` } })).json();

  it("has no room while it sleeps, is not read by a start, and wakes for the stock SDK with its chat and its clock", async () => {
    await start({ abandonMs: 1, matchMs: 2000 });
    const { id, guests, rooms } = await startedMatch(server.url, "race", 2, {
      options: { ms: 90 * DAY_MS },
    });
    await rooms[0].request("move", { move: { add: 3 } });
    await rooms[1].request("chat", { text: "Back in March" });
    await Promise.all(rooms.map((room) => room.leave()));
    await asleep(id);
    await until(async () => (await me(guests[1])).unfinished[0].msLeft < 90 * DAY_MS - 2000);
    await restart();
    assert.deepEqual([server.service.roomServices.rooms.size, await matchMaker.query()], [0, []]);

    const room = await sdkAs(server.url, guests[1]).joinById(id);
    const { chat, now } = await room.request("hello");
    assert.deepEqual(
      [room.state.shared.total, chat.map((line) => line.text)],
      [3, ["Back in March"]],
    );
    assert.deepEqual(Object.keys(chat[0]).sort(), ["at", "name", "player", "text"]);
    const spentMs = 90 * DAY_MS - (room.state.openedAt + room.state.deadline - now);
    assert.ok(spentMs >= 1900 && spentMs < 60_000, `${spentMs} ms are spent`);
    await room.request("move", { move: { add: 1 } });
  });

  it("wakes for each deadline, which passes once", async () => {
    await start();
    // It sleeps too briefly for a poll to be sure of seeing that.
    const appends = mock.method(server.service.roomServices.journal, "append").mock;
    const { id } = await left({ ms: 700, goal: 3 });
    assert.equal((await ended(id))!.reason, "goal");
    assert.ok(appends.calls.some(({ arguments: [write] }) => write.id === id && write.sleep));
    const { entries } = (await server.service.store.finished(id))!;
    const startedAt = entries.find(({ type }) => type === "start")!.at!;
    const timeouts = entries.filter(({ type }) => type === "timeout");
    assert.equal(timeouts.length, 3);
    assert.ok(timeouts.every(({ at }, n) => at! >= startedAt + 700 * (n + 1)));
  });

  it("loses no time to an outage, and nor does one that is awake", async () => {
    await start();
    const options = { ms: DAY_MS };
    const [sleeper, awake] = [
      await left(options),
      await startedMatch(server.url, "race", 2, { options }),
    ];
    await asleep(sleeper.id);
    const { store } = server.service;
    const msLeft = async () => (await store.turnsOf(sleeper.guests[0].id)).get(sleeper.id)!.msLeft!;
    const { driver } = server.service.roomServices.rooms.get(awake.id)!;
    const now = () => timeOf({ ...driver.match, now: performance.now() });
    const [{ trouble }, before, began] = [store, await msLeft(), now()];
    store.trouble = () => "away";
    const outageAt = performance.now();
    await until(() => performance.now() > outageAt + 3100);
    store.trouble = trouble;
    await until(() => driver.match.trouble === undefined);
    assert.ok(now() < began + 2000);
    assert.ok((await msLeft()) > before - 2000);
  });

  it("loses no join that races with its falling asleep", async () => {
    await start();
    const { id, guests } = await left({ goal: 99 });
    for (let turn = 0; turn < 20; turn++) {
      const room = await guests[turn % 2].joinById(id);
      await room.request("move", { move: { add: 1 } });
      assert.equal(room.state.shared.total, turn + 1);
      await room.leave();
    }
  });

  it("keeps the invitation to a match of days, and a named table", async () => {
    await start({ abandonMs: 1000 });
    const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const days = await ann.create("oneleft", { private: true, options: { clock: "3 days" } });
    const brief = await ann.create("oneleft", { private: true });
    for (const room of [days, brief]) await room.leave();
    assert.equal((await ended(brief.roomId))!.reason, "abandoned");
    assert.ok((await asleep(days.roomId))!.wakesInMs! > 6 * DAY_MS);
    assert.equal((await bob.joinById(days.roomId)).state.seats.length, 2);

    const table = { table: "Den", options: { clock: "1 day" } };
    const den = await ann.joinOrCreate("tictactoe", table);
    await den.leave();
    await asleep(den.roomId);
    const found = await bob.joinOrCreate("tictactoe", table);
    await until(() => found.state.phase === "playing");
    assert.equal(found.roomId, den.roomId);
  });

  it("stays among the open tables if it is slow and public, and quick match finds it", async () => {
    await start();
    const [ann, bob] = [await sdkGuest(server.url, "Ann"), await sdkGuest(server.url)];
    const days = { options: { clock: "3 days" } };
    const open = await ann.joinOrCreate("tictactoe", days);
    const others = [
      await ann.create("tictactoe", { ...days, private: true }),
      await ann.create("tictactoe"),
    ];
    for (const room of [open, ...others]) await room.leave();
    for (const room of [open, ...others]) await asleep(room.roomId);
    await restart();
    const listed = async () => (await fetch(`${server.url}/api/matches`)).json();
    assert.deepEqual(
      (await listed()).map(({ id, joinable, seats }) => [id, joinable, seats[0].name]),
      [[open.roomId, true, "Ann"]],
    );
    assert.equal((await bob.joinOrCreate("tictactoe", days)).roomId, open.roomId);
    await until(async () => (await listed()).every(({ joinable }) => !joinable));
    assert.deepEqual(await server.service.store.listedAsleep(9), []);
  });

  it("is listed for its players by urgency, awake or asleep", async () => {
    await start();
    const [ann, bob] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const ids: string[] = [];
    for (const [ms, moves] of [
      [0, 0],
      [DAY_MS, 2],
      [1000 * 3600, 1],
      [3 * DAY_MS, 0],
    ]) {
      const first = await ann.create("race", { options: { ms } });
      const rooms = [first, await bob.joinById(first.roomId)];
      for (let turn = 0; turn < moves; turn++)
        await rooms[turn].request("move", { move: { add: 1 } });
      ids.push(first.roomId);
      if (moves > 0) continue;
      await Promise.all(rooms.map((room) => room.leave()));
      await asleep(first.roomId);
    }
    const { unfinished } = await me(ann);
    assert.deepEqual(
      unfinished.map(({ id, yourTurn, msLeft }) => [id, yourTurn, Math.round(msLeft / 3_600_000)]),
      [
        [ids[1], true, 24],
        [ids[3], true, 72],
        [ids[0], true, NaN],
        [ids[2], false, 1],
      ],
    );
  });

  it("is shown to the operator, who can end it or ban its player", async () => {
    await start({}, ADMIN);
    const admin = adminAt(server.adminUrl!);
    const [one, two] = [await left({}), await left({})];
    await Promise.all([asleep(one.id), asleep(two.id)]);
    assert.match(await admin.text("/"), new RegExp(`Asleep[^]*2 in all[^]*${one.id}[^]*P0, P1`));
    assert.match(await admin.text("/metrics"), /^roomwright_matches_asleep 2$/m);
    assert.equal((await admin.act("end", { match: one.id })).status, 200);
    assert.equal((await ended(one.id))!.reason, "stopped");
    await admin.act("ban", { player: two.guests[0].id });
    assert.deepEqual((await ended(two.id))!.winners, [1]);
    assert.match(await refusalOf(two.guests[1].joinById("nowhere")), /not found/);
  });

  it("remembers through a restart what was said after its end, and the rematch", async () => {
    await start();
    const { id, guests, rooms } = await startedMatch(server.url, "race", 2, {
      options: { goal: 1 },
    });
    await rooms[0].request("move", { move: { add: 1 } });
    await rooms[0].request("chat", { text: "Again?" });
    await rooms[0].request("rematch");
    const { id: next } = await rooms[1].request("rematch");
    await restart();
    const room = await sdkAs(server.url, guests[0]).joinById(id);
    assert.deepEqual([room.state.rematch, (await room.request("rematch")).id], [next, next]);
    assert.equal((await room.request("hello")).chat[0].text, "Again?");
  });
});
