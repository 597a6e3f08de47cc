import assert from "node:assert/strict";
import { hearts } from "../../examples/hearts/game.ts";
import { werewolf } from "../../examples/werewolf/game.ts";
import { jumble } from "../support/games.ts";
import { take } from "../support/rooms.ts";
import { refusalOf } from "../support/sdk.ts";
import { virtualServer } from "../support/virtual.ts";

describe("who counts at a table", () => {
  it("is not the screen that hosts it, among the spectators", async () => {
    const { guest } = virtualServer();
    const screen = await guest().create(jumble, { spectate: true });
    const phone = await guest().joinById(screen.roomId);
    assert.equal(phone.state.spectators, 0);
    await guest().joinById(screen.roomId, { spectate: true });
    assert.equal(phone.state.spectators, 1);
  });

  it("is not a closed phone, which is marked and costs Hearts 20 seconds once", async () => {
    const { startedMatch, time, until } = virtualServer();
    const { rooms } = await startedMatch(hearts, 4);
    const [, ...stayers] = rooms;
    await rooms[0].leave();
    assert.equal(stayers[0].state.seats[0].connected, false);
    const leftAt = time.now();
    while (stayers[0].view.shared.deals === rooms[0].view.shared.deals) {
      const { question } = await until(() => stayers.find(({ view }) => view.question)?.view);
      const room = stayers.find(({ view }) => view.question)!;
      const answer = question.count ? question.choices.slice(0, 3) : question.choices[0];
      await room.request("move", { move: { answer } });
    }
    assert.ok(time.now() - leftAt < 60_000, `the deal took ${time.now() - leftAt} ms`);
  });

  it("is not a dead player among bots, who may therefore end the match", async () => {
    const { guest, driverOf, matchOf, settled } = virtualServer();
    const room = await guest().create(werewolf, { seed: "village" });
    for (let bot = 0; bot < 6; bot++) await room.request("addBot", {});
    await room.request("start");
    assert.match(await refusalOf(room.request("finish")), /only when bots alone/);
    const { roles } = matchOf(room.roomId).machine.state.world as any;
    const bite = { type: "move", seat: roles.indexOf("wolf"), move: { type: "pick", target: 0 } };
    for (const step of [bite, { type: "timeout" }])
      await settled(take(driverOf(room.roomId), step));
    assert.equal(room.view.shared.alive[0], false);
    await room.request("finish");
    assert.equal(room.state.phase, "over");
  });
});
