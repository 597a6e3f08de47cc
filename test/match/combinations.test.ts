import assert from "node:assert/strict";
import { defineGame, tickRules, turnRules, z } from "../../rooms/index.ts";
import { createModeration } from "../../server/admin/moderation.ts";
import { query } from "../../store/sql.ts";
import { virtualServer } from "../support/virtual.ts";

const DAY_MS = 86_400_000;

/** Any move ends its player's life. */
const pond = defineGame({
  name: "pond",
  bots: 3,
  bot: { move: () => ({}) },
  rules: tickRules({
    arena: true,
    seats: () => ({ min: 1, max: 6 }),
    input: z.object({}),
    move: z.literal("die"),
    setup: () => ({}),
    shared: () => ({}),
    step() {},
    join() {},
    play: (_world, seat, _move, match) => match.out(seat),
  }),
});

/** Seats take turns, and whoever says "win" has won with a score of 7. */
const relay = (rules = {}, game = {}) =>
  defineGame({
    name: "relay",
    ...game,
    rules: turnRules({
      seats: 2,
      move: z.enum(["pass", "win"]),
      setup: () => ({ last: -1, won: false }),
      shared: (world) => world,
      play: (world, last, move) => void Object.assign(world, { last, won: move === "win" }),
      next: ({ last, won }, match) =>
        won
          ? { winners: [last], scores: { [last]: 7 } }
          : { wait: [last < 0 ? 0 : match.after(last)] },
      ...rules,
    }),
  });

describe("a player who is removed", () => {
  it("stays out, though they had resigned already", async () => {
    const { startedMatch, settled, driverOf, matchOf } = virtualServer();
    const { id, guests, rooms } = await startedMatch(relay({ seats: 3 }), 3);
    await rooms[2].request("resign");
    await settled(driverOf(id).ask({ type: "remove", player: guests[2].id }));
    await assert.rejects(guests[2].joinById(id), /You were removed/);
    assert.equal(matchOf(id).machine.state.seats[2].out, "resigned");
  });

  it("after resigning takes no undo from the others", async () => {
    const { startedMatch, settled, driverOf } = virtualServer();
    const game = relay({ seats: 3, undo: true });
    const { id, guests, rooms } = await startedMatch(game, 3, { private: true });
    await rooms[2].request("resign");
    await rooms[0].request("move", { move: "pass" });
    await settled(driverOf(id).ask({ type: "remove", player: guests[2].id }));
    await rooms[0].request("undo");
    assert.equal(rooms[0].view.shared.last, -1);
  });

  for (const when of ["in a life", "between lives"]) {
    it(`from an arena ${when} stays out, though their seat is used again`, async () => {
      const { guest, settled, driverOf, matchOf } = virtualServer();
      const { roomId: id } = await guest().create(pond);
      const removed = guest();
      const room = await removed.joinById(id);
      if (when === "between lives") await room.request("move", { move: "die" });
      await settled(driverOf(id).ask({ type: "remove", player: removed.id }));
      for (let more = 0; more < 3; more++) await guest().joinById(id);
      assert.ok(matchOf(id).machine.state.seats.every(({ player }) => player !== removed.id));
      await assert.rejects(removed.joinById(id), /You were removed/);
    });
  }
});

describe("an arena", () => {
  it("goes on for those between lives when its last living player is banned", async () => {
    const { guest, driverOf, time } = virtualServer();
    const [first, banned] = [await guest().create(pond), guest()];
    await banned.joinById(first.roomId);
    await first.request("move", { move: "die" });
    const driver = driverOf(first.roomId);
    const room = {
      driver,
      removePlayer: (player) => driver.ask({ type: "remove", player }),
      halt: (reason) => driver.ask({ type: "step", step: { type: "halt", reason } }),
    };
    const bans = [{ player: banned.id, reason: "" }];
    const store = { revision: async () => "1", bans: async () => bans, notice: async () => "" };
    await createModeration(store as any).refresh({ rooms: new Map([["", room]]) } as any);
    await time.pass(100);
    assert.deepEqual([first.state.phase, driver.match.visitors.length], ["playing", 1]);
  });

  it("is closed after five empty weeks, but only if it is a player's private one", async () => {
    const { guest, time, database } = virtualServer();
    const ids: string[] = [];
    for (const hidden of [true, false]) {
      const room = await guest().create(pond, { private: hidden });
      ids.push(room.roomId);
      await room.leave();
    }
    const areOver = () => ids.map((id) => database.isOver(id));
    await time.pass(34 * DAY_MS);
    assert.deepEqual(areOver(), [false, false]);
    await time.pass(2 * DAY_MS);
    assert.deepEqual(areOver(), [true, false]);
  });
});

describe("a lobby whose host keeps others waiting", () => {
  it("is listed anew, though another event comes just as their time is up", async () => {
    const { guest, time, driverOf, counts, settled } = virtualServer();
    const { roomId: id } = await guest().create(relay({ seats: () => ({ min: 2, max: 4 }) }));
    await guest().joinById(id);
    const driver = driverOf(id);
    await time.pass(driver.match.patience.host! - time.now() - 1);
    const { shown } = counts;
    time.block(1);
    await settled(driver.ask({ type: "settle" }));
    await time.pass(100);
    assert.equal(counts.shown, shown + 1);
  });
});

describe("a screen that hosts a match", () => {
  it("is not counted among the game's spectators", async () => {
    const { guest, matchOf } = virtualServer();
    const host = (max: number) =>
      guest().create(relay({}, { spectators: { max } }), { spectate: true });
    const { roomId: id } = await host(1);
    for (let count = 0; count < 2; count++) await guest().joinById(id, { spectate: true });
    const here = matchOf(id).visitors.map(({ player }) => player.id);
    assert.deepEqual(here, ["guest-0", "guest-2"]);
    await assert.rejects(guest().joinById((await host(0)).roomId, { spectate: true }), /no spec/);
  });
});

describe("a reminder", () => {
  const events = ({ database }) =>
    database.run(query<any>(`SELECT event FROM calls`)).map(({ event }) => JSON.parse(event));

  it("that is pending across a restart is dropped with its turn", async () => {
    const server = virtualServer({ reminds: true });
    const { id, guests, rooms } = await server.startedMatch(relay(), 2);
    await rooms[1].leave();
    await rooms[0].request("move", { move: "pass" });
    await server.restart();
    await guests[0].joinById(id);
    const back = await guests[1].joinById(id);
    assert.deepEqual(events(server), [{ id, player: guests[1].id }]);
    await back.request("move", { move: "pass" });
    assert.deepEqual(events(server), []);
  });

  it("of a race has the deadline of its first wait, and not of the countdown", async () => {
    const server = virtualServer({ reminds: true });
    const race = relay({ next: () => ({ wait: "anyone", ms: DAY_MS }) }, { pace: "slow" });
    const first = await server.guest().create(race, { page: "drawn" });
    await first.leave();
    await server.guest().joinById(first.roomId, { page: "loading" });
    await server.time.pass(60_000);
    const [{ deadline }] = events(server);
    assert.equal(Math.round((deadline - server.time.date()) / 3_600_000), 24);
  });
});

describe("a lone player's lowest score", () => {
  it("is a record though a stranger came and went without a move", async () => {
    const { startedMatch, guest, database } = virtualServer();
    const rules = { seats: () => ({ min: 1, max: 4 }), bestScore: "lowest", join() {} };
    const { id, rooms } = await startedMatch(relay(rules, { leaderboard: "score" }), 1);
    await (await guest().joinById(id)).request("resign");
    await rooms[0].request("move", { move: "win" });
    assert.deepEqual(database.run(query(`SELECT lowest FROM standings`)), [{ lowest: 7 }]);
  });
});

describe("the rematch of an application's match", () => {
  it("has no host either", async () => {
    const { guest, create } = virtualServer();
    const guests = [guest(), guest()];
    const id = await create({
      game: relay({}, { pace: "live" }),
      private: true,
      steps: guests.map(({ id: player, name }) => ({ type: "join", player, name })),
      terms: () => ({ matchmakingKey: "", starts: "seated" }),
    });
    const rooms = [await guests[0].joinById(id), await guests[1].joinById(id)];
    await rooms[0].request("move", { move: "win" });
    await rooms[0].request("rematch");
    const next = await guests[1].joinById((await rooms[1].request("rematch")).id);
    await assert.rejects(next.request("removeSeat", { seat: 1 }), /Only the host/);
  });
});

describe("an absence", () => {
  it("runs on while the match sleeps and others look in", async () => {
    const { startedMatch, time } = virtualServer();
    const game = relay({ seats: 3, next: () => ({ wait: [0] }) }, { awayMs: 2.5 * DAY_MS });
    const { id, guests, rooms } = await startedMatch(game, 3);
    for (const room of rooms) await room.leave();
    const outs = [];
    for (let day = 0; day < 3; day++) {
      await time.pass(DAY_MS);
      const back = [await guests[0].joinById(id), await guests[1].joinById(id)];
      outs.push(back[1].state.seats[2].out);
      for (const room of back) await room.leave();
    }
    assert.deepEqual(outs, ["", "", "away"]);
  });

  it("of a seat over HTTP runs on too, and ends with its next request", async () => {
    const { guest, time, entriesOf } = virtualServer();
    const game = relay({ seats: 3, next: () => ({ wait: [0] }) }, { awayMs: 2.5 * DAY_MS });
    const [person, ...programs] = [guest(), guest(), guest()];
    const first = await person.create(game);
    const id = first.roomId;
    for (const program of programs) await program.overHttp(id, "join");
    await first.leave();
    for (let day = 0; day < 4; day++) {
      await time.pass(DAY_MS);
      await (await person.joinById(id)).leave();
      await programs[0].overHttp(id, "turn");
    }
    const leaves = entriesOf(id).filter(({ type }) => type === "leave");
    assert.deepEqual(
      leaves.map(({ seat, at }) => [seat, (at / DAY_MS).toFixed(1)]),
      [[2, "2.5"]],
    );
  });
});
