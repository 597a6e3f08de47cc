import assert from "node:assert/strict";
import { move } from "../../loadtest/bench/move.ts";
import { interleave, isMissed, markdownOf } from "../../loadtest/bench/rows.ts";

describe("the benchmarks", () => {
  it("take turns, change who goes first, and drop the warm-up", async () => {
    let calls = 0;
    const trial = async () => calls++;
    assert.deepEqual(await interleave([trial, trial], 2), [
      [3, 4],
      [2, 5],
    ]);
  });

  it("judge the median of each lap's ratio, and show the spread", () => {
    const baseline = { name: "bare", measured: [10, 100, 1000] };
    const row = { work: "A move", unit: "µs", measured: [12, 160, 3000], baseline, target: 1.5 };
    assert.equal(
      markdownOf(row),
      "| A move | 160 µs (12–3,000) | 100 µs (10–1,000), bare | 1.60× (1.20–3.00) | ≤ 1.5×: **missed** |",
    );
    assert.equal(isMissed({ ...row, target: 1.6 }), false);
    assert.equal(isMissed({ ...row, measured: [NaN, NaN, NaN] }), true);
  });

  it("play whole matches on both servers, at no more than 27 bytes a move, and 30 with undo", async () => {
    const [cost, bytes, , withUndo] = await move({
      laps: 1,
      short: true,
      fsync: false,
      profile: false,
    });
    assert.ok(cost.measured[0] > 0 && cost.baseline!.measured[0] > 0);
    assert.ok(bytes.measured[0] > 10 && bytes.measured[0] <= 27, `${bytes.measured[0]} bytes`);
    assert.ok(withUndo.measured[0] <= 30, `${withUndo.measured[0]} bytes with undo`);
  });
});
