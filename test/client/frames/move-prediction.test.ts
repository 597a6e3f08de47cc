import assert from "node:assert/strict";
import { mock } from "node:test";
import { MovePrediction } from "../../../client/frames/move-prediction.ts";

describe("a move whose prediction throws", () => {
  const viewOf = (played: number, ...hand: string[]) => ({ shared: { played, hand }, own: null });
  let prediction: MovePrediction, errors;
  beforeEach(() => {
    errors = mock.method(console, "error", () => {}).mock;
    prediction = new MovePrediction(({ shared }: any, card) => {
      shared.played++;
      assert.ok(shared.hand.includes(card), "no such card");
      shared.hand = shared.hand.filter((other) => other !== card);
    });
  });
  afterEach(() => errors.restore());

  it("changes nothing, and leaves the other moves predicted", () => {
    const [start, next] = [viewOf(0, "ace", "king"), viewOf(1, "king")];
    const [first, second] = ["ace", "ace", "king"].map((card) => prediction.add(card, start));
    assert.deepEqual(prediction.frame(start), viewOf(2));
    first(next, false);
    second(next, true);
    assert.deepEqual(prediction.frame(next), viewOf(2));
    assert.equal(errors.callCount(), 0);
  });

  it("is reported once if the server accepts it", () => {
    const start = viewOf(0, "ace");
    const answered = prediction.add("joker", start);
    for (let frame = 0; frame < 2; frame++) assert.deepEqual(prediction.frame(start), start);
    answered(viewOf(1, "ace"), false);
    assert.equal(errors.callCount(), 1);
    assert.match(errors.calls[0].arguments[1].message, /no such card/);
  });
});
