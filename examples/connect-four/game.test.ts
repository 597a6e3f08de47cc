import assert from "node:assert/strict";
import { test } from "node:test";
import { after, oneFromADiagonal } from "./game.scenes.ts";

test("four on a diagonal win", () => {
  const match = oneFromADiagonal();
  assert.equal(match.move(0, { column: 3 }), undefined);
  assert.deepEqual(match.outcome, { winners: [0], reason: "four in a row" });
});

test("a line does not wrap around the edge", () => {
  assert.equal(after([5, 0, 6, 1, 0, 3, 1]).outcome, undefined);
});

test("a full column is refused", () => {
  assert.equal(after([0, 0, 0, 0, 0, 0]).move(0, { column: 0 }), "That move is not legal now.");
});

test("the stock bot blocks three in a column", async () => {
  assert.deepEqual(await after([3, 0, 3, 0, 3]).botMove(1, "medium"), { column: 3 });
});
