import assert from "node:assert/strict";
import { Prediction } from "../../../../games/nuggets/view/prediction.ts";
import { gridOf } from "../../../../games/nuggets/rules/grid.ts";

function walking(terrain: string, keys: string) {
  const chart = gridOf(1, terrain.length, terrain);
  const prediction = new Prediction(chart);
  for (const key of keys) prediction.press(key, 1);
  return { chart, prediction };
}

describe("the prediction of one's own steps in Nuggets", () => {
  it("takes steps and sprints at once, up to a wall", () => {
    assert.equal(walking("|.....|", "ll").prediction.place(1), 3);
    assert.equal(walking("|.....|", "Llh").prediction.place(1), 4);
  });

  it("counts a key once, though its patch comes before its answer", () => {
    const { prediction } = walking("|.....|", "lll");
    assert.equal(prediction.place(3), 4);
    prediction.settle(3);
    assert.equal(prediction.place(3), 4);
    prediction.settle(3);
    assert.equal(prediction.place(3), 4);
  });

  it("stops at unknown ground, and goes on when it is charted", () => {
    const { chart, prediction } = walking("###\0\0", "lll");
    assert.equal(prediction.place(1), 2);
    chart.cells[3] = chart.cells[2];
    assert.equal(prediction.place(2), 3);
  });

  it("follows the server after a swap", () => {
    const { prediction } = walking("......", "ll");
    prediction.settle(4);
    assert.equal(prediction.place(4), 5);
  });

  it("stops taking keys while the link is stalled", () => {
    assert.equal(walking("......", "lh".repeat(6)).prediction.press("l", 1), false);
  });
});
