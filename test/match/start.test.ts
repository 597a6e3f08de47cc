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
