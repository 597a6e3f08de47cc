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

test("a heavier blob swallows a lighter one, whose seat is free for the next player", () => {
  const match = localMatch(blobs, { seats: 2 });
  const { 0: hunter, 1: prey } = match.world.blobs;
  Object.assign(hunter, { x: prey.x, y: prey.y, mass: 50 });
  match.step();
  assert.equal(hunter.mass, 62);
  assert.deepEqual(Object.keys(match.world.blobs), ["0"]);
  assert.equal(typeof match.join(), "number");
});

test("an upgrade costs mass, and is refused to a blob that lacks it", () => {
  const match = localMatch(blobs);
  assert.equal(match.move(0, { buy: "fins" }), "That takes 10 more mass.");
  match.world.blobs[0].mass = 25;
  assert.equal(match.move(0, { buy: "fins" }), undefined);
  assert.deepEqual([match.world.blobs[0].mass, match.view(0).own.kit!.fins], [15, 1]);
});
