import assert from "node:assert/strict";
import { defineGame } from "../../rooms/index.ts";
import { shedding } from "../fixtures/planted.ts";
import { refusalOf, sdkGuest } from "../support/sdk.ts";
import { testServer } from "../support/server.ts";
import { until } from "../support/until.ts";

describe("a bot with nothing to do", () => {
  const { rules } = shedding;
  const move = (view, { seat }) => rules.moves(view, seat)[0];
  const own = defineGame({ name: "own", rules, bot: { paceMs: 0, move } });
  const off = defineGame({ name: "off", rules, bot: false });
  let server;
  before(async () => (server = await testServer({ games: [shedding, own, off] })));
  after(() => server.stop());

  for (const game of ["shedding", "own"]) {
    it(`waits while the others finish: ${game}`, async () => {
      const room = await (await sdkGuest(server.url)).create(game);
      await room.request("addBot", {});
      const { state } = server.service.roomServices.rooms.get(room.roomId).driver.match.machine;
      await until(() => state.world?.left[1] === 0);
      for (const card of [2, 1]) await room.request("move", { move: { card } });
      assert.equal(state.outcome.reason, "draw");
    });
  }

  it("cannot be seated where bots are turned off", async () => {
    const room = await (await sdkGuest(server.url)).create("off");
    assert.equal(await refusalOf(room.request("addBot", {})), "This game has no bot.");
    const games = await (await fetch(`${server.url}/api/games`)).json();
    assert.deepEqual(
      games.map(({ bots, levels }) => [bots, levels]),
      [
        [1, true],
        [1, true],
        [undefined, false],
      ],
    );
  });
});
