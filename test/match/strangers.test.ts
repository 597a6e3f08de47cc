import assert from "node:assert/strict";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { race } from "../support/games.ts";
import { refusalOf } from "../support/sdk.ts";
import { virtualServer } from "../support/virtual.ts";

describe("a stranger", () => {
  it("is kept from the room of a finished match only if it is private", async () => {
    const { startedMatch, guest } = virtualServer();
    for (const isPrivate of [true, false]) {
      const { id, guests, rooms } = await startedMatch(race, 2, { private: isPrivate });
      await rooms[0].request("chat", { text: "between us" });
      await rooms[0].request("resign");
      const watching = guest().joinById(id, { spectate: true });
      if (isPrivate) assert.match(await refusalOf(watching), /over/);
      else assert.equal((await watching).state.phase, "over");
      assert.match(await refusalOf(guest().joinById(id)), /over/);
      const again = await guests[1].joinById(id);
      assert.equal((await again.request("hello")).chat[0].text, "between us");
    }
  });

  it("is shown the spectator's view during play only if the game says so", async () => {
    const { startedMatch, guest } = virtualServer();
    const rules = turnRules({
      seats: 2,
      move: z.object({}),
      setup: () => ({ hands: [3, 4] }),
      shared: () => ({}),
      own: ({ hands }, seat) => [hands[seat]],
      spectator: ({ hands }) => hands,
      play() {},
      next: () => ({ wait: [0] }),
    });
    for (const spectators of [undefined, { live: true }]) {
      const { id, rooms } = await startedMatch(defineGame({ name: "hands", rules, spectators }), 2);
      const watcher = await guest().joinById(id, { spectate: true });
      assert.deepEqual(watcher.view.own, spectators && [3, 4]);
      await rooms[0].request("resign");
      assert.deepEqual(watcher.view.own, [3, 4]);
    }
  });
});
