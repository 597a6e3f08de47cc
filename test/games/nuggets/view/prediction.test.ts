import assert from "node:assert/strict";
import { MovePrediction } from "../../../../client/frames/move-prediction.ts";
import { rules } from "../../../../games/nuggets/rules/rules.ts";

/** A player at cell 1 of one row, of which `seen` is known, with these keys on their way. */
function walking(seen: string, keys: string) {
  const shared = { rows: 1, cols: 7, unclaimed: 250, purses: [0] };
  const viewAt = (at: number, terrain = seen) => ({
    shared,
    own: { seen: [`0${terrain}`], gold: [], places: [at] },
    fixed: undefined,
  });
  const prediction = new MovePrediction((view: any, move: any) => rules.predict!(view, 0, move));
  const answers = keys.split("").map((key) => prediction.add({ key }, viewAt(1)));
  return {
    place: (at: number, terrain?: string) =>
      (prediction.frame(viewAt(at, terrain)) as any).own.places[0],
    settle: (at: number, terrain?: string) => answers.shift()!(viewAt(at, terrain), false),
    refuse: (at: number) => answers.shift()!(viewAt(at), true),
  };
}

describe("the prediction of one's own steps in Nuggets", () => {
  it("takes steps and sprints at once, up to a wall", () => {
    assert.equal(walking("|.....|", "ll").place(1), 3);
    assert.equal(walking("|.....|", "Llh").place(1), 4);
  });

  it("counts a key once, though its patch comes before its answer", () => {
    const { place, settle } = walking("|.....|", "lll");
    assert.equal(place(3), 4);
    settle(3);
    assert.equal(place(3), 4);
    settle(3);
    assert.equal(place(3), 4);
  });

  it("stops at unknown ground, and goes on when it is charted", () => {
    const { place, settle } = walking("###", "lll");
    assert.equal(place(1), 2);
    settle(2, "####");
    assert.equal(place(2, "####"), 3);
  });

  it("follows the server after a swap, and after a refusal", () => {
    const swapped = walking("......", "ll");
    swapped.settle(4);
    assert.equal(swapped.place(4), 5);
    const refused = walking("......", "ll");
    refused.refuse(1);
    assert.equal(refused.place(1), 2);
  });
});
