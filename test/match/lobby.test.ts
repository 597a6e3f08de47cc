import assert from "node:assert/strict";
import { wolf } from "../../games/index.ts";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { jumble, race } from "../support/games.ts";
import { refusalOf } from "../support/sdk.ts";
import { virtualServer } from "../support/virtual.ts";

const names = (room) => [...room.state.seats].map(({ name }) => name);

describe("the lobby", () => {
  it("lets only the host start, add a bot or remove a player", async () => {
    const { guest, until } = virtualServer();
    const [host, other] = [guest("H"), guest("O")];
    const table = await host.create(jumble, { spectate: true });
    assert.equal(await refusalOf(table.request("start")), "This match needs 1 player to start.");
    const seat = await other.joinById(table.roomId);
    assert.equal(await refusalOf(seat.request("start")), "Only the host can start the match.");
    assert.equal(await refusalOf(seat.request("addBot", {})), "Only the host can add a bot.");
    assert.match(await refusalOf(seat.request("removeSeat", { seat: 0 })), /Only the host/);
    await table.request("addBot", { level: "hard" });
    assert.deepEqual(names(table), ["O", "Hard bot"]);
    await table.request("removeSeat", { seat: 0 });
    await until(() => seat.closed === "removed");
    await table.request("start");
    assert.deepEqual([table.state.phase, names(table)], ["playing", ["Hard bot"]]);
  });

  it("has no host where the application has chosen the players", async () => {
    const { guest, create } = virtualServer();
    const guests = [guest(), guest()];
    const steps = guests.map(({ id, name }) => ({ type: "join", player: id, name }));
    const terms = () => ({ starts: "seated" });
    const room = await guests[0].joinById(
      await create({ game: race, options: { ms: 60_000 }, steps, terms }),
    );
    assert.match(await refusalOf(room.request("removeSeat", { seat: 1 })), /Only the host/);
    assert.deepEqual([room.state.phase, room.state.host], ["lobby", ""]);
  });

  it("is rated again, in the store too, once its bot is removed", async () => {
    const { guest, store } = virtualServer();
    const room = await guest().create(jumble);
    const stored = async () => (await store.summary(room.roomId))!.rated;
    await room.request("addBot", {});
    assert.deepEqual([room.state.rated, await stored()], [false, false]);
    await room.request("removeSeat", { seat: 1 });
    assert.deepEqual([room.state.rated, await stored()], [true, true]);
  });

  it("starts without a promised salt that never comes", async () => {
    const { guest, until } = virtualServer();
    const room = await guest().create(race, { salt: true });
    await room.request("addBot", {});
    assert.equal(room.state.phase, "lobby");
    await until(() => room.state.phase === "playing");
  });
});

describe("the end of a match", () => {
  it("lets a table screen remove a player during play, but not a host who plays", async () => {
    const { guest, startedMatch, until } = virtualServer();
    const screen = await guest().create(jumble, { spectate: true });
    const phones = [await guest().joinById(screen.roomId)];
    phones.push(await guest().joinById(screen.roomId));
    await screen.request("start");
    await screen.request("removeSeat", { seat: 1 });
    await until(() => phones[1].closed === "removed");
    assert.equal(screen.state.seats[1].out, "removed");
    const { rooms } = await startedMatch(jumble, 2);
    const refusal = await refusalOf(rooms[0].request("removeSeat", { seat: 1 }));
    assert.equal(refusal, "The match has started.");
  });

  it("ends a match that only bots still play, with its scores", async () => {
    const { guest } = virtualServer();
    const room = await guest().create(wolf, { options: { practice: true } });
    await room.request("addBot", {});
    await room.request("start");
    assert.match(await refusalOf(room.request("finish")), /only when bots alone/);
    await room.request("resign");
    await room.request("finish");
    const { halted, scores } = room.state.outcome.toJSON();
    assert.deepEqual([room.state.phase, halted, Object.keys(scores)], ["over", false, ["0", "1"]]);
  });

  it("keeps a place in the rematch for a player who reloads as the last vote comes", async () => {
    const { startedMatch, time, until, matchOf, driverOf, settled } = virtualServer();
    const { id, rooms, guests } = await startedMatch(jumble, 3);
    await settled(driverOf(id).ask({ type: "step", step: { type: "halt", reason: "stopped" } }));
    await rooms[2].request("rematch");
    await rooms[0].leave();
    assert.equal((await rooms[1].request("rematch")).id, undefined);
    await time.pass(500);
    await (await guests[0].joinById(id)).request("rematch");
    assert.equal(matchOf(await until(() => rooms[1].state.rematch)).machine.state.seats.length, 3);
  });

  it("is rated although a latecomer's missed deadline is its last step", async () => {
    const { startedMatch, guest, until, writes } = virtualServer();
    const rules = turnRules({
      seats: () => ({ min: 2, max: 3 }),
      move: z.object({}),
      setup: () => ({ turn: -1 }),
      shared: (world) => world,
      join() {},
      play() {},
      timeout() {},
      next: (world) => (++world.turn < 3 ? { wait: [world.turn], ms: 60_000 } : { winners: [0] }),
    });
    const { id, rooms } = await startedMatch(defineGame({ name: "late", rules }), 2);
    await guest().joinById(id);
    for (const room of rooms) await room.request("move", { move: {} });
    const { rated, places } = await until(() => writes.at(-1)!.ending);
    assert.deepEqual([rated, places], [true, [1, 2, null]]);
  });

  it("settles a rematch's votes among those who stay", async () => {
    const { startedMatch, until, matchOf, driverOf, settled } = virtualServer();
    async function finished(game, count: number) {
      const { id, rooms } = await startedMatch(game, count);
      await settled(driverOf(id).ask({ type: "step", step: { type: "halt", reason: "stopped" } }));
      return rooms;
    }
    const three = await finished(jumble, 3);
    const [deserted, withdrawn] = [await finished(race, 2), await finished(race, 2)];
    for (const voter of [three[1], three[2], deserted[0], withdrawn[0]]) {
      assert.equal((await voter.request("rematch")).id, undefined);
    }
    await Promise.all([three[0], deserted[1], withdrawn[0]].map((room) => room.leave()));

    const next = matchOf(await until(() => three[1].state.rematch));
    assert.deepEqual(
      next.machine.state.seats.map(({ name }) => name),
      ["P1", "P2"],
    );
    for (const { state } of [deserted[0], withdrawn[1]]) {
      await until(() => !state.seats[0].wantsRematch);
      assert.equal(state.rematch, "");
    }
  });
});

describe("the spectators' chat", () => {
  it("does not reach a player whose return waits for a commit", async () => {
    const { startedMatch, guest, health, time, rooms, settled } = virtualServer();
    const game = { ...race, rules: { ...race.rules, chat: () => ({ all: "everyone" }) } };
    const match = await startedMatch(game, 2);
    const watcher = await guest().joinById(match.id, { spectate: true });
    await match.rooms[1].leave();
    health.commitMs = 20;
    void watcher.ask("chat", { text: "one" });
    await time.pass(5);
    void watcher.ask("chat", { text: "two" });
    const joining = rooms.get(match.id)!.join({ id: match.guests[1].id, name: "P1" }, {});
    await time.pass(25);
    void watcher.ask("chat", { text: "three" });
    const player: any = await settled(joining);
    await time.pass(200);
    const heard = ({ messages }) => JSON.stringify(messages).includes("three");
    assert.deepEqual([heard(watcher), heard(player)], [true, false]);
  });
});
