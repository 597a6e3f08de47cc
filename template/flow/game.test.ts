import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { lastPrize } from "./game.scenes.ts";
import { game } from "./game.ts";

test("bids stay sealed until the last is in, and the highest takes the prize", () => {
  const match = localMatch(game);
  const { prize } = match.view(0).shared;
  match.move(0, { answer: 7 });
  assert.equal(match.view(1).shared.hands[0].length, 7);
  match.move(1, { answer: 2 });
  assert.deepEqual(match.view(1).shared.scores, [prize, 0]);
});

test("a card cannot be bid twice", () => {
  const match = localMatch(game);
  for (const seat of [0, 1]) match.move(seat, { answer: 3 });
  assert.notEqual(match.move(0, { answer: 3 }), undefined);
});

test("the last prize ends the match", () => {
  const match = lastPrize();
  for (const seat of [0, 1]) match.move(seat, match.moves(seat)[0]);
  assert.equal(match.outcome?.reason, "most points");
});

test("bots play to the last prize", async () => {
  const match = localMatch(game, { seats: 3, seed: "any text" });
  while (!match.outcome) {
    const [seat] = match.awaited;
    match.move(seat, await match.botMove(seat, "easy"));
  }
  assert.deepEqual(match.view(0).shared.hands, [[], [], []]);
});
