import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { blobs } from "./game.ts";

test("a player sees only what is near", () => {
  const match = localMatch(blobs, { seats: 3 });
  const places = [100, 300, 2000];
  places.forEach((x, seat) => Object.assign(match.world.blobs[seat], { x, y: 100 }));
  assert.deepEqual(Object.keys(match.view(0).own.blobs), ["0", "1"]);
  assert.deepEqual(Object.keys(match.view(2).own.blobs), ["2"]);
});

test("a heavier blob swallows a lighter one, which starts again", () => {
  const match = localMatch(blobs, { seats: 2 });
  const { 0: hunter, 1: prey } = match.world.blobs;
  Object.assign(hunter, { x: prey.x, y: prey.y, mass: 50 });
  match.step();
  assert.equal(hunter.mass, 62);
  assert.notEqual(match.world.blobs[1].id, prey.id);
});

test("bots play until time is up, and the heaviest wins", async () => {
  const match = localMatch(blobs, { seats: 2, options: { seconds: 10 } });
  while (!match.outcome) match.step({ 0: await match.botMove(0, "hard") });
  assert.deepEqual(match.outcome.winners, [0]);
});
