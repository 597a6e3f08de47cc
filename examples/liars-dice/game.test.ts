import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { liarsDice } from "./game.ts";

function withHands(...hands: number[][]) {
  const match = localMatch(liarsDice, { seats: hands.length });
  match.world.hands = hands;
  return match;
}

test("a seat sees its own dice, and only counts the others", () => {
  const { shared, own } = withHands([1, 2], [6, 6, 6]).view(0);
  assert.deepEqual({ shared, own }, { shared: { counts: [2, 3] }, own: { dice: [1, 2] } });
});

test("a bid must be higher than the last", () => {
  const match = withHands([1, 2], [3, 4]);
  match.move(0, { type: "bid", count: 2, face: 3 });
  assert.ok(match.move(1, { type: "bid", count: 2, face: 3 }));
  assert.equal(match.move(1, { type: "bid", count: 2, face: 4 }), undefined);
});

test("a true bid costs the caller a die, after a pause that shows all hands", () => {
  const match = withHands([5, 2], [5, 4]);
  match.move(0, { type: "bid", count: 2, face: 5 });
  match.move(1, { type: "call" });
  assert.deepEqual(match.view().shared.shown?.hands, [{ dice: [5, 2] }, { dice: [5, 4] }]);
  assert.deepEqual(match.awaited, []);
  match.expire();
  assert.deepEqual(match.view().shared, { counts: [2, 1] });
  assert.deepEqual(match.awaited, [1]);
});

test("the last seat with dice wins", () => {
  const match = withHands([1], [2]);
  match.move(0, { type: "bid", count: 2, face: 6 });
  match.move(1, { type: "call" });
  assert.deepEqual(match.outcome?.winners, [1]);
});
