import assert from "node:assert/strict";
import { defineGame, tickRules, turnRules, z } from "../../rooms/index.ts";
import { virtualServer } from "../support/virtual.ts";

describe("a game's own bot", () => {
  it("is not asked while it is awaited with no legal move", async () => {
    const { guest, time } = virtualServer();
    const rules = turnRules({
      seats: 2,
      move: z.literal("go"),
      setup: () => ({ gone: [false, false] }),
      shared: (world) => world,
      moves: ({ shared }, seat) => (shared.gone[seat] ? [] : ["go" as const]),
      play: (world, seat) => void (world.gone[seat] = true),
      next: ({ gone }) => (gone.every(Boolean) ? { winners: [1] } : { wait: "anyone" }),
    });
    const bot = { move: (_, turn) => turn.random.pick(turn.moves()) };
    const room = await guest().create(defineGame({ name: "dash", rules, bot }));
    await room.request("addBot");
    await time.pass(5000);
    await room.request("move", { move: "go" });
    assert.equal(room.state.outcome.reason, "won");
  });

  it("takes no arena's seat from a person who is looking at the end of their life", async () => {
    const { guest, until, matchOf } = virtualServer();
    const rules = tickRules({
      arena: true,
      seats: 3,
      input: z.object({}),
      setup: () => ({ ticks: 0 }),
      shared: (world) => world,
      join() {},
      leave: (_, seat, match) => match.emit({ type: "died" }, seat),
      step: (world, _, match) => void (++world.ticks === 30 && match.out(0)),
    });
    const bot = { move: () => ({}) };
    const room = await guest().create(defineGame({ name: "pit", rules, bots: 3, bot }));
    await until(() => JSON.stringify(room.messages).includes("died"), 5000);
    await room.leave();
    await guest().joinById(room.roomId, { spectate: true });
    await until(() => matchOf(room.roomId).machine.state.seats.every((seat) => seat.bot), 5000);
  });
});
