import assert from "node:assert/strict";
import { tictactoe } from "../../games/index.ts";
import { race } from "../support/games.ts";
import { virtualServer } from "../support/virtual.ts";

const DAY_MS = 86_400_000;
const ONE = { move: { add: 1 } };

describe("a process that is suspended", () => {
  it("counts that time against nobody who is away, though the match has no deadline", async () => {
    const { startedMatch, beat, matchOf } = virtualServer();
    const { id, rooms } = await startedMatch({ ...race, awayMs: 5000 }, 2);
    const { state } = matchOf(id).machine;
    assert.equal(state.wait!.dueAt, undefined);
    await rooms[1].leave();
    await beat(4, 6000);
    assert.equal(state.seats[1].out, undefined);
    await beat(2);
    assert.equal(state.seats[1].out, "away");
  });
});

describe("an outage of the store", () => {
  it("costs nobody time, whether or not their match had a move to store", async () => {
    const { startedMatch, health, time, rooms, until, matchOf } = virtualServer();
    const matches = [];
    for (let count = 0; count < 20; count++) {
      matches.push(await startedMatch(tictactoe, 2, { options: { turnSeconds: 5 } }));
      await time.pass(100);
    }
    const left = matches.map(({ id }) => {
      const match = matchOf(id);
      return match.origin + match.machine.state.wait!.dueAt! - time.now();
    });
    health.fails = true;
    const moves = matches
      .slice(0, 10)
      .map(({ rooms: [first] }) => first.ask("move", { move: { x: 0, y: 0, z: 0 } }));
    // The server's beat notices an outage late, and tells each match.
    for (const [ms, outage] of [
      [2000, "store"],
      [7000, undefined],
    ] as const) {
      await time.pass(ms);
      Object.assign(health, { outage, fails: outage !== undefined });
      for (const { driver } of rooms.values()) driver.checkHealth();
    }
    const back = time.now();
    const ends = matches.map(
      ({ rooms: [{ state }] }) =>
        () =>
          state.phase === "over",
    );
    const endedAt: number[] = [];
    await until(
      () => ends.filter((hasEnded, n) => hasEnded() && (endedAt[n] ??= time.now())).length === 20,
    );
    for (const reply of await Promise.all(moves)) assert.equal(reply!.refusal, undefined);
    for (const [n, at] of endedAt.entries()) {
      assert.ok(
        at - back >= (n < 10 ? 5000 : left[n]) - 1,
        `match ${n} ended after ${at - back} ms`,
      );
    }
  });
});

describe("a match with no clock", () => {
  it("keeps through breaks of a month, and is given up only after five weeks", async () => {
    const { startedMatch, time, store, rooms } = virtualServer();
    const { id, guests, ...match } = await startedMatch(race, 2);
    for (const room of match.rooms) await room.leave();
    for (const [seat, guest] of guests.entries()) {
      await time.pass(31 * DAY_MS);
      assert.equal(rooms.size, 0);
      const room = await guest.joinById(id);
      await room.request("move", ONE);
      assert.deepEqual([room.state.phase, room.state.shared.total], ["playing", seat + 1]);
      await room.leave();
    }
    await time.pass(36 * DAY_MS);
    assert.equal((await store.summary(id))!.outcome!.reason, "abandoned");
  });
});

describe("a reminder of a three-day turn", () => {
  async function begun() {
    const server = virtualServer({ reminds: true });
    const match = await server.startedMatch(race, 2, { options: { ms: 3 * DAY_MS } });
    const told = () =>
      server.writes.flatMap(({ reminders = [] }) =>
        reminders.flatMap((r) => (r.over ? [] : r.player)),
      );
    return { ...server, ...match, told };
  }

  it("goes once to a player whose tab was hidden as it began", async () => {
    const { rooms, guests, time, told } = await begun();
    await rooms[1].request("page", { state: "hidden" });
    await rooms[0].request("move", ONE);
    assert.deepEqual(told(), [guests[1].id]);
    await time.pass(DAY_MS);
    assert.deepEqual(told(), [guests[1].id]);
  });

  const AWAY = {
    "hides the tab": ({ rooms }) => rooms[0].request("page", { state: "hidden" }),
    "closes the tab": ({ rooms }) => rooms[0].leave(),
    "does not come back after a restart": ({ restart }) => restart(1000),
  };
  for (const [what, goAway] of Object.entries(AWAY)) {
    it(`goes to a player who was looking, and then ${what}`, async () => {
      const match = await begun();
      await match.time.pass(60_000);
      assert.deepEqual(match.told(), []);
      await goAway(match);
      await match.time.pass(DAY_MS);
      assert.deepEqual(match.told(), [match.guests[0].id]);
    });
  }
});

describe("a move over HTTP that names no wait", () => {
  it("is stale if its seat was passed over, until the program has seen its new turn", async () => {
    const { guest, create, time, matchOf } = virtualServer();
    const id = await create({ game: race, options: { ms: 10_000 } });
    const [ann, bob] = [guest(), guest()];
    for (const each of [ann, bob]) await each.overHttp(id, "join");
    assert.ok((await ann.overHttp(id, "turn", { waitMs: 20_000 })).turn.canMove);
    await time.pass(11_000);
    assert.deepEqual(await bob.overHttp(id, "move", { body: ONE }), {});
    assert.equal((await ann.overHttp(id, "move", { body: ONE })).refusal.code, "staleMove");
    assert.equal((await ann.overHttp(id, "turn")).turn.view.shared.total, 2);
    assert.deepEqual(await ann.overHttp(id, "move", { body: ONE }), {});
    assert.equal(matchOf(id).machine.state.world.total, 3);
  });

  it("is stale after a sleep too, and then counts however long the program thinks", async () => {
    const { guest, create, time, rooms, until } = virtualServer();
    const id = await create({ game: race, options: { ms: 600_000 } });
    const [ann, bob] = [guest(), guest()];
    for (const each of [ann, bob]) await each.overHttp(id, "join");
    await ann.overHttp(id, "turn");
    await time.pass(601_000);
    assert.deepEqual(await bob.overHttp(id, "move", { body: ONE }), {});
    await until(() => rooms.size === 0);
    assert.equal((await ann.overHttp(id, "move", { body: ONE })).refusal.code, "staleMove");
    await ann.overHttp(id, "turn");
    await time.pass(400_000);
    assert.deepEqual(await ann.overHttp(id, "move", { body: ONE }), {});
    await time.pass(120_000);
    assert.equal(rooms.size, 0);
  });
});
