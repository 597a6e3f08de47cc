import assert from "node:assert/strict";
import { defineGame, tickRules, z } from "../../../rooms/index.ts";
import { Timeline } from "../../../tools/dev/timeline.ts";

const game = defineGame({
  name: "count",
  rules: tickRules({
    seats: 1,
    input: z.object({}),
    setup: () => ({ ticks: 0 }),
    shared: (world) => world,
    step: (world) => void world.ticks++,
  }),
});

describe("the dev page's timeline", () => {
  it("lists no ticks beyond the end that it reports, though the match runs on", async () => {
    const tick = { type: "tick", inputs: {} };
    async function guard({ run }) {
      const result = run(() => true);
      timeline.steps.push(tick, tick);
      return result;
    }
    const header = { game: "count", version: 1, options: {}, secret: "" };
    const lobby = [{ type: "join", player: "ann", name: "Ann" }, { type: "start" }];
    const timeline = new Timeline(guard, game, header, [...lobby, tick, tick, tick, tick]);
    const { rows, end } = await timeline.moment(2);
    assert.deepEqual([end, rows.map(({ at }) => at)], [4, [0, 2, 4]]);
  });
});
