import assert from "node:assert/strict";
import { timeOf } from "../../match/match.ts";
import { connect, newGuest } from "../../client/net/connection.ts";
import { blackjack, nuggets, wolf } from "../../games/index.ts";
import { NOWHERE } from "../../games/nuggets/rules/grid.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { stacked } from "../games/blackjack/stacked.ts";
import { roomOf, useServer } from "../support/rooms.ts";
import { startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

describe("the built-in games in their rooms", () => {
  const hasty = { ...stacked("2 2 2 2 2 2 2 2", "hasty"), skipAfterMs: 0, earlier: [] };
  const server = useServer({ games: [blackjack, nuggets, wolf, hasty] });
  const connection = async () => connect({ url: server.url, ...(await newGuest(server.url)) });
  const move = (room, action) => room.request("move", { move: { action } });

  it("rate a match played alone only where scores are ranked", async () => {
    const ranked: unknown[] = [];
    for (const game of ["blackjack", "wolf"]) {
      const { id, guests, rooms } = await startedMatch(server.url, game, 1);
      const { driver } = roomOf(id);
      // Far enough to have moved, or to have played for a while.
      await until(() => rooms[0].state.awaited);
      if (game === "blackjack") await move(rooms[0], "stand");
      await rooms[0].request("resign");
      await until(() => rooms[0].state.phase === "over");
      assert.ok(!driver.match.machine.state.noShow);
      const standings = await server.service.store.rankingsOf(guests[0].id);
      ranked.push([rooms[0].state.rated, standings.length]);
    }
    assert.deepEqual(ranked, [
      [false, 0],
      [true, 1],
    ]);
  });

  it("skip an absent Blackjack player until they are back, in a journal that replays", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "hasty", 3, {
      options: { rounds: 1 },
    });
    await rooms[0].leave();
    await until(() => rooms[1].state.awaited === "1");
    const { driver } = roomOf(id);
    const msLeft = driver.match.machine.state.wait!.dueAt! - timeOf(driver.match);
    assert.ok(msLeft <= 20_000, "the next player has no more time than usual");

    await rooms[2].leave();
    await until(() => !rooms[1].state.seats[2].connected);
    const back = await guests[2].joinById(id);
    await move(rooms[1], "stand");
    await move(back, "hit");
    await move(back, "stand");
    const file = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    const failed = checkReplay(hasty.rules, parseReplayFile(file)).filter(({ passed }) => !passed);
    assert.deepEqual(failed, []);
  });

  it("skip nobody at a table where nobody is waiting", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "hasty", 1);
    await rooms[0].leave();
    await until(() => !roomOf(id).state.seats[0].connected);
    assert.equal((await guests[0].joinById(id)).state.awaited, "0");
    assert.equal(roomOf(id).driver.match.machine.state.turns, 0);
  });

  for (const rated of [false, true]) {
    it(`show a Nuggets player who resigns ${rated ? "no secret of a rated match" : "what spectators see"}`, async () => {
      const guest = await newGuest(server.url);
      const leaver = await connect({ url: server.url, ...guest }).create(nuggets, {
        private: !rated,
      });
      const other = await (await connection()).join(nuggets, leaver.id);
      await leaver.hosting!.start();
      await until(() => leaver.view && other.view);
      await leaver.resign();
      assert.equal(leaver.rated, rated);
      const { machine } = roomOf(leaver.id).driver.match;
      assert.deepEqual(leaver.view, machine.view(rated ? 0 : "spectator"));
      assert.equal(leaver.view!.own!.places[1] === NOWHERE, rated);
      const headers = { Authorization: `Bearer ${guest.token}` };
      const turn = await fetch(`${server.url}/api/matches/${leaver.id}/turn`, { headers });
      assert.deepEqual((await turn.json()).view, leaver.view);
      await until(() => other.seats[0].out);
      assert.deepEqual(other.view, machine.view(1));
      for (const match of [leaver, other]) match.leave();
    });
  }
});
