import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { oneHoldFromTheGoal } from "./game.scenes.ts";
import { game } from "./game.ts";

test("an empty pot cannot be held", () => {
  const match = localMatch(game);
  assert.deepEqual(match.moves(0), [{ action: "roll" }]);
  assert.equal(match.move(0, { action: "hold" }), "That move is not legal now.");
});

test("holding banks the pot and passes the turn", () => {
  const match = localMatch(game, { seats: 3 });
  match.world.pot = 12;
  match.move(0, { action: "hold" });
  assert.deepEqual(match.view(1).shared.scores, [12, 0, 0]);
  assert.deepEqual(match.awaited, [1]);
});

test("banking the goal wins", () => {
  const match = oneHoldFromTheGoal();
  match.move(0, { action: "hold" });
  assert.deepEqual(match.outcome?.winners, [0]);
});

test("bots play to the goal", async () => {
  const match = localMatch(game, { options: { goal: 20 }, seed: "any text" });
  while (!match.outcome) {
    const [seat] = match.awaited;
    match.move(seat, await match.botMove(seat, "easy"));
  }
  assert.ok(match.world.scores[match.outcome.winners[0]] >= 20);
});
