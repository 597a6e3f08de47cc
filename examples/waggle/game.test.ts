import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { CORNERS, EDGES, HEXES } from "./board.ts";
import { waggle } from "./game.ts";
import { pointsOf } from "./meadow.ts";

/** Seat 0's first turn, in which the seats hold this pollen. */
function holding(hands: number[][], goal = 8) {
  const match = localMatch(waggle, { seats: 3, options: { goal } });
  while (!match.view(0).actions?.length) match.expire();
  hands.forEach((hand, seat) => match.world.hands[seat].splice(0, 4, ...hand));
  const choices = (name: string) =>
    match.view(0).actions!.find((action) => action.name === name)?.choices;
  return { match, choices };
}

test("the meadow has 19 fields, 54 corners and 72 edges", () => {
  assert.deepEqual([HEXES.length, CORNERS.length, EDGES.length], [19, 54, 72]);
});

test("a turn trades and builds in any order, and ends with the winning point", () => {
  const { match, choices } = holding([[3, 0, 4, 5]], 4);
  assert.equal(choices("path"), undefined);
  assert.equal(match.move(0, { action: "palace", answer: choices("palace")![0] }), undefined);
  assert.equal(choices("palace"), undefined);
  assert.equal(match.move(0, { action: "bank", answer: [-3, 0, 0, 1] }), undefined);
  assert.equal(match.move(0, { action: "palace", answer: choices("palace")![0] }), undefined);
  assert.deepEqual([match.outcome?.winners, pointsOf(match.world, 0)], [[0], 4]);
});

test("an offer must be payable, is taken as it was read, and only once", () => {
  const { match } = holding([
    [2, 0, 0, 0],
    [0, 2, 0, 0],
    [0, 2, 0, 0],
  ]);
  const offer = (answer: number[]) => match.move(0, { action: "offer", answer });
  const accept = (seat: number, terms: number[]) =>
    match.move(seat, { action: "accept", answer: { seat: 0, terms } });
  assert.equal(offer([-3, 1, 0, 0]), "You do not have that much.");
  assert.match(offer([-1, 0, 0, 0])!, /give some, and ask for some/);
  offer([-2, 1, 0, 0]);
  offer([-1, 2, 0, 0]);
  assert.ok(accept(1, [-2, 1, 0, 0]));
  assert.equal(accept(2, [-1, 2, 0, 0]), undefined);
  assert.ok(accept(1, [-1, 2, 0, 0]));
  assert.deepEqual(match.world.hands, [
    [1, 2, 0, 0],
    [0, 2, 0, 0],
    [1, 0, 0, 0],
  ]);
});

test("out of turn, a bot takes a good offer, declines a bad one, and asks for what it lacks", async () => {
  const { match } = holding([
    [0, 0, 0, 4],
    [0, 0, 2, 2],
    [3, 0, 2, 2],
  ]);
  const actionOf = async (seat: number) =>
    ((await match.botMove(seat)) as { action?: string } | undefined)?.action;
  assert.deepEqual(await match.botMove(2), { action: "offer", answer: [-1, 0, 0, 1] });
  match.move(0, { action: "offer", answer: [1, 0, 0, -1] });
  assert.deepEqual([await actionOf(1), await actionOf(2)], ["decline", "accept"]);
  match.move(0, { action: "offer", answer: [0, 0, 2, -1] });
  assert.equal(await actionOf(2), "decline");
});
