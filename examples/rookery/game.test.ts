import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { rookery } from "./game.ts";

const named = (seat: number) => `\u2068Seat ${seat}\u2069`;

const HANDS = [
  ["Hawk", "Jay"],
  ["Raven", "Magpie"],
  ["Owl", "Jay"],
];

function table(seeds = [2, 2, 2]) {
  const match = localMatch(rookery, { seats: 3 });
  Object.assign(match.world, { hands: structuredClone(HANDS) }).seeds.splice(0, 3, ...seeds);
  function press(seat: number, label: string) {
    const { choices, labels = choices } = match.view(seat).question!;
    assert.ok(labels!.includes(label), `seat ${seat} has only ${labels!.join(", ")}`);
    assert.equal(match.move(seat, { answer: choices![labels!.indexOf(label)] }), undefined);
  }
  function allPass() {
    for (const seat of match.awaited) assert.equal(match.move(seat, { pass: true }), undefined);
  }
  const players = () => match.view().shared.players.map(({ birds, seeds }) => [birds, seeds]);
  return { match, press, allPass, players: () => players().join(" ") };
}

test("a player who resigns on their turn attacks nobody", () => {
  const { match } = table([10, 2, 2]);
  match.resign(0);
  assert.equal(match.view(1).question?.name, "act");
});

test("a bluff that nobody challenges pays", () => {
  const { press, allPass, players } = table();
  press(0, "Hoard 3 as Raven");
  allPass();
  assert.equal(players(), "2,5 2,2 2,2");
});

test("a bluff that is challenged costs a bird and the action", () => {
  const { match, press, players } = table();
  press(0, `As Magpie, rob ${named(1)}`);
  press(2, "Challenge");
  press(0, "Jay");
  assert.equal(players(), "1,2 2,2 2,2");
  assert.deepEqual([match.view().shared.flown, match.awaited], [["Jay"], [1]]);
  assert.deepEqual(
    match.view().log!.map(({ text }) => text),
    [
      `${named(0)}: As Magpie, rob ${named(1)}`,
      `${named(2)} challenges: it was a bluff`,
      `${named(0)} loses the Jay`,
    ],
  );
});

test("a true block stands against a challenge, and the swoop is paid for all the same", () => {
  const { match, press, allPass, players } = table([3, 2, 2]);
  press(0, `As Hawk, pay 3 to swoop on ${named(2)}`);
  allPass();
  assert.deepEqual(match.awaited, [2]);
  press(2, "Block as Owl");
  press(0, "Challenge");
  press(0, "Jay");
  assert.equal(players(), "1,0 2,2 2,2");
  assert.equal(match.world.deck.length, 9);
});

test("a false block of a swoop costs both birds, and the last nest wins", () => {
  const { match, press, allPass, players } = table([3, 2, 2]);
  press(0, `As Hawk, pay 3 to swoop on ${named(1)}`);
  allPass();
  press(1, "Block as Owl");
  press(2, "Challenge");
  press(1, "Raven");
  press(1, "Magpie");
  assert.equal(players(), "2,0 0,2 2,2");
  assert.deepEqual(match.awaited, [2]);
  match.resign(2);
  assert.deepEqual(match.outcome?.winners, [0]);
});

test("a robbery takes no more than there is, and silence lets it happen", () => {
  const { match, press, players } = table([2, 1, 2]);
  press(0, `As Magpie, rob ${named(1)}`);
  match.expire();
  match.expire();
  assert.equal(players(), "2,3 2,0 2,2");
});

test("with ten seeds one must mob", () => {
  assert.deepEqual(table([10, 2, 2]).match.view(0).question?.labels, [
    `Pay 7 to mob ${named(1)}`,
    `Pay 7 to mob ${named(2)}`,
  ]);
});
