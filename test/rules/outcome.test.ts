import assert from "node:assert/strict";
import { resultText } from "../../client/site/text/wording.ts";
import { finalOutcome, ordered, placesOf } from "../../rules/outcome.ts";

describe("an outcome", () => {
  const placed = (outcome, bestScore?, seats = [{}, {}, {}, {}]) =>
    placesOf(ordered(outcome, seats as any, bestScore), seats.length);

  it("places seats by ranks, or else by winners and scores in the declared direction", () => {
    const low = { winners: [0], scores: { 0: 49, 1: 76, 2: 82, 3: 105 } };
    assert.deepEqual(placed(low, "lowest"), [1, 2, 3, 4]);
    assert.deepEqual(placed({ ...low, winners: [3] }, "highest"), [4, 3, 2, 1]);
    assert.deepEqual(placed({ ...low, winners: [1] }, "highest"), [4, 1, 3, 2]);
    assert.deepEqual(placed({ winners: [0, 1], scores: [-5, -5, 9, 0] }, "lowest"), [1, 1, 4, 3]);
    assert.deepEqual(placed({ ...low, ranks: { 0: 1, 3: 2, 2: 2 } }), [1, 4, 2, 2]);
    assert.deepEqual(placesOf({ winners: [] }, 2), [1, 1]);
  });

  it("does not reward the low score of a seat that left early", () => {
    const outcome = { winners: [0], scores: [49, 3, 82, 105] };
    assert.deepEqual(placed(outcome, "lowest", [{}, { out: "resigned" }, {}, {}]), [1, 4, 2, 3]);
  });

  it("gives a team one place", () => {
    const teams = [
      [0, 2],
      [1, 3],
    ];
    assert.deepEqual(
      placed({ winners: [3], teams, scores: [4, 0, 1, 9, 2] }, "highest", [{}, {}, {}, {}, {}]),
      [2, 1, 2, 1, 3],
    );
  });

  it("is refused with the cause if its teams or ranks make no sense", () => {
    const given = (more) => () => finalOutcome({ winners: [0], ...more }, 3);
    assert.throws(given({ teams: [0, 1] }), /teams must be lists of seats/);
    assert.throws(given({ teams: [[0, 3]] }), /team member 3 is not a seat/);
    assert.throws(given({ teams: [[0], [0, 1]] }), /seat 0 is in teams twice/);
    assert.throws(given({ ranks: { 0: NaN } }), /rank of seat 0 is NaN/);
  });

  it("is worded by teams and ranks", () => {
    const seats = ["North", "East", "South", "West"].map((name) => ({ name }));
    const told = (outcome, seat?) =>
      Object.values(resultText({ reason: "won", ...outcome }, seats, seat));
    const pairs = {
      winners: [0, 2],
      teams: [
        [0, 2],
        [1, 3],
      ],
    };
    assert.deepEqual(told(pairs, 2), ["Your team wins", ""]);
    assert.deepEqual(told(pairs, 1), ["North and South win", ""]);
    const race = { winners: [3], reason: "finish", ranks: { 0: 3, 1: 2, 2: 4, 3: 1 } };
    assert.deepEqual(told(race, 1), ["West wins", "Finish · You came 2nd of 4"]);
    assert.deepEqual(told(race), ["West wins", "Finish"]);
    assert.deepEqual(told({ winners: [], reason: "sunk", teams: [[0, 1, 2, 3]] }, 0), [
      "Game over",
      "Sunk",
    ]);
  });
});
