import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { nextToTheStar } from "./game.scenes.ts";
import { game } from "./game.ts";

test("running onto the star scores", () => {
  const match = nextToTheStar();
  match.step({ 0: { dx: 1, dy: 0 } });
  assert.deepEqual(match.view(1).shared.runners[0], { x: 107, y: 100, score: 1 });
});

test("a bot beats a player who stands still", async () => {
  const match = localMatch(game, { options: { seconds: 20 }, seed: "any text" });
  while (!match.outcome) match.step({ 1: await match.botMove(1, "hard") });
  assert.deepEqual(match.outcome.winners, [1]);
});
