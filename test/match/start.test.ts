import assert from "node:assert/strict";
import { nuggets, tictactoe, wolf } from "../../games/index.ts";
import { race } from "../support/games.ts";
import { refusalOf } from "../support/sdk.ts";
import { virtualServer } from "../support/virtual.ts";

const SHORT = { options: { ms: 60_000 } };
const hold = ({ state }) => [state.phase, state.heldFor, state.heldBy];

describe("the start of a match", () => {
  let guest, startedMatch, until, matchOf;
  beforeEach(() => ({ guest, startedMatch, until, matchOf } = virtualServer()));

  /** The first sits down and goes, and then the second comes. */
  async function comeLate(settings) {
    const [first, second] = [guest(), guest()];
    const { roomId } = await first.create(race, settings).then(async (room) => {
      await room.leave();
      return room;
    });
    return { first, roomId, room: await second.joinById(roomId) };
  }

  it("waits for whoever is away if the clock is short, and says for whom", async () => {
    const { first, roomId, room } = await comeLate({ ...SHORT, private: true });
    assert.deepEqual(hold(room), ["lobby", "players", "0"]);
    assert.deepEqual(hold(await first.joinById(roomId)), ["playing", "", ""]);
  });

  it("does not wait if the clock is long, or there is none", async () => {
    for (const ms of [0, 86_400_000]) {
      assert.equal((await comeLate({ options: { ms } })).room.state.phase, "playing");
    }
  });

  it("frees an empty chair at a named table, and tells its player who comes back", async () => {
    const { first, roomId, room } = await comeLate({ ...SHORT, table: "den", private: true });
    await until(() => room.state.seats.length === 1);
    await guest().joinById(roomId);
    assert.match(await refusalOf(first.joinById(roomId)), /^You were away while others waited/);
  });

  it("waits for a page that is loading, and for one that is hidden", async () => {
    const page = await guest().create(race, { ...SHORT, private: true, page: "hidden" });
    const other = await guest().joinById(page.roomId);
    assert.deepEqual(hold(other), ["lobby", "players", "0"]);
    await page.request("page", { state: "loading" });
    assert.deepEqual(hold(page), ["lobby", "loading", "0"]);
    await page.request("page", { state: "ready" });
    assert.deepEqual(hold(page), ["playing", "", ""]);
  });

  it("gives up on a page that never loads, and on a hidden one at a public table", async () => {
    const pages = [];
    for (const page of ["loading", "hidden"]) {
      pages.push(await guest().create(race, { ...SHORT, page }));
      await guest().joinById(pages.at(-1).roomId);
    }
    await until(() => pages[0].state.phase === "playing");
    await until(() => pages[1].closed === "unseated");
  });

  it("counts down before a race only if a page is in it, and holds moves and bots meanwhile", async () => {
    const plain = await startedMatch(wolf, 1);
    assert.deepEqual([plain.rooms[0].state.heldFor, plain.rooms[0].state.awaited], ["", "anyone"]);
    await plain.rooms[0].request("resign");

    const rooms = [];
    for (const game of [nuggets, wolf]) {
      const room = await guest().create(game, { page: "ready" });
      await room.request("addBot", {});
      await room.request("start");
      assert.deepEqual(hold(room), ["playing", "loading", "0"]);
      await room.request("page", { state: "drawn" });
      assert.deepEqual([...hold(room), room.state.awaited], ["playing", "countdown", "", ""]);
      rooms.push(room);
    }
    const early = rooms[0].request("move", { move: { key: "h" } });
    assert.equal(await refusalOf(early), "The match has not started.");
    for (const room of rooms) {
      const match = matchOf(room.roomId);
      await until(() => {
        if (match.countdown) assert.equal(match.machine.state.turns, 0);
        return match.machine.state.turns > 0;
      });
      await until(() => room.state.awaited === "anyone" && room.state.heldFor === "");
    }
  });
});

describe("a match that is lost on time", () => {
  async function ratingsAfter(moves: number) {
    const { startedMatch, until, store } = virtualServer();
    const { id, rooms } = await startedMatch(tictactoe, 2);
    for (let turn = 0; turn < moves; turn++) {
      await rooms[turn % 2].request("move", { move: { x: turn, y: 0, z: 0 } });
    }
    await until(() => rooms[0].state.phase === "over");
    const { rated, seats, outcome } = (await store.summary(id))!;
    assert.equal(outcome!.reason, "timeout");
    return [rated, ...seats.map(({ ratingChange }) => ratingChange !== undefined)];
  }

  it("changes no rating unless the loser has made a move", async () => {
    assert.deepEqual(await ratingsAfter(0), [false, false, false]);
    assert.deepEqual(await ratingsAfter(1), [false, false, false]);
    assert.deepEqual(await ratingsAfter(2), [true, true, true]);
  });
});

describe("a first turn that waits for its player", () => {
  const undeclared = { ...race, pace: undefined };

  /** Both have a seat, and one of them has not come. */
  async function held(away: 0 | 1) {
    const server = virtualServer();
    const guests = [server.guest(), server.guest()];
    const steps = guests.map(({ id, name }) => ({ type: "join", player: id, name }));
    const id = await server.create({ game: undeclared, ...SHORT, private: true, steps });
    await guests[1 - away].joinById(id);
    await server.time.pass(away === 0 ? 300_000 : 1000);
    const lateness = () => server.entriesOf(id).filter(({ type }) => type === "timeout").length;
    return { ...server, id, guests, lateness };
  }

  it("has all its time after a restart that follows their coming", async () => {
    const { id, guests, time, restart, lateness } = await held(0);
    await guests[0].joinById(id);
    await time.pass(10_000);
    await restart(2000);
    for (const each of guests) await each.joinById(id);
    await time.pass(49_000);
    assert.equal(lateness(), 0);
    await time.pass(2000);
    assert.equal(lateness(), 1);
  });

  it("goes on waiting after a restart, and then has all its time", async () => {
    const { id, guests, time, restart, lateness } = await held(0);
    await restart(2000);
    const room = await guests[1].joinById(id);
    await time.pass(300_000);
    assert.deepEqual(hold(room), ["playing", "players", "0"]);
    await guests[0].joinById(id);
    await time.pass(59_000);
    assert.equal(lateness(), 0);
    await time.pass(2000);
    assert.equal(lateness(), 1);
  });

  it("waits too if the other has been away for a while before it", async () => {
    const { id, guests, time, lateness } = await held(1);
    await (await guests[0].joinById(id)).leave();
    await time.pass(40_000);
    await (await guests[0].joinById(id)).request("move", { move: { add: 1 } });
    await time.pass(300_000);
    assert.equal(lateness(), 0);
  });

  it("waits for nobody after a restart that follows a move", async () => {
    const { id, guests, time, restart, lateness } = await held(1);
    await (await guests[1].joinById(id)).leave();
    await (await guests[0].joinById(id)).request("move", { move: { add: 1 } });
    await time.pass(61_000);
    await restart(2000);
    await (await guests[0].joinById(id)).request("move", { move: { add: 1 } });
    await time.pass(61_000);
    assert.equal(lateness(), 2);
  });

  it("waits too if it begins only after a restart", async () => {
    const { id, guests, time, restart, lateness } = await held(1);
    await restart(2000);
    const room = await guests[0].joinById(id);
    await room.request("move", { move: { add: 1 } });
    await time.pass(300_000);
    assert.deepEqual([hold(room), lateness()], [["playing", "players", "1"], 0]);
  });
});

describe("a public lobby whose host has left", () => {
  for (const awayMs of [20_000, 45_000, 61_000]) {
    it(`gives them a whole minute from a guest's coming, after ${awayMs / 1000} s`, async () => {
      const { guest, time, entriesOf } = virtualServer();
      const host = await guest().create(race, SHORT);
      await host.leave();
      await time.pass(awayMs);
      await guest().joinById(host.roomId);
      const hasLeft = () => entriesOf(host.roomId).some(({ type }) => type === "leave");
      await time.pass(59_000);
      assert.equal(hasLeft(), false);
      await time.pass(2000);
      assert.equal(hasLeft(), true);
    });
  }
});
