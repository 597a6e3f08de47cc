import assert from "node:assert/strict";
import { runArena } from "../../loadtest/simulation/arena.ts";
import { STEPS_PER_SNAPSHOT } from "../../match/match.ts";

describe("an arena that many pass through", () => {
  for (const days of [0, 7]) {
    it(`does not grow ${days ? "in a week of sleeping and waking" : "in one room"}`, async () => {
      const { stages, scores, wakes } = await runArena({ visitors: 240, days });
      const [, early, , late] = stages;
      assert.deepEqual([scores, wakes], [240, days ? 23 : 0]);
      assert.ok(stages.every(({ steps }) => steps <= STEPS_PER_SNAPSHOT));
      assert.ok(late.storedBytes < 1.4 * early.storedBytes, `${late.storedBytes} bytes are stored`);
      assert.ok(late.joinBytes < 1.1 * early.joinBytes);
      assert.ok(late.heapBytes < early.heapBytes + 2e6);
    });
  }
});
