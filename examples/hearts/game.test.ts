import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { DECK, nameOf } from "./cards.ts";
import { hearts } from "./game.ts";

const cards = (names: string) =>
  names.split(" ").map((name) => DECK.find((card) => nameOf(card) === name)!);

/** A first deal in which these are the hands once the cards have been passed. */
function dealt(hands: number[][], target = 100) {
  const match = localMatch(hearts, { options: { target } });
  const passes = hands.map((_, seat) => hands[(seat + 1) % 4].slice(0, 3));
  hands.forEach((hand, seat) => {
    match.world.hands[seat].splice(0, 13, ...hand.slice(3), ...passes[seat]);
  });
  passes.forEach((answer, seat) => assert.equal(match.move(seat, { answer }), undefined));
  return match;
}

type Match = ReturnType<typeof dealt>;
const choices = (match: Match) => match.view(match.awaited[0]).question!.choices as number[];
const offered = (match: Match) =>
  choices(match)
    .toSorted((a, b) => a - b)
    .map(nameOf)
    .join(" ");

function play(match: Match, names: string) {
  for (const answer of cards(names)) {
    if (match.awaited.length === 0) match.expire();
    assert.equal(match.move(match.awaited[0], { answer }), undefined, nameOf(answer));
  }
}

const MIXED = [
  "2♣ 3♣ 4♣ 5♣ 6♣ 7♣ 8♣ 9♣ 10♣ 2♦ 3♦ 2♥ 3♥",
  "J♣ A♣ 4♦ 5♦ 6♦ 7♦ 8♦ 9♦ 10♦ J♦ Q♦ 4♥ 5♥",
  "K♦ A♦ Q♠ 6♥ 7♥ 8♥ 9♥ 10♥ J♥ Q♥ K♥ A♥ 2♠",
  "Q♣ K♣ 3♠ 4♠ 5♠ 6♠ 7♠ 8♠ 9♠ 10♠ J♠ K♠ A♠",
].map(cards);
const A_SUIT_EACH = [0, 1, 2, 3].map((suit) => DECK.slice(13 * suit, 13 * suit + 13));

test("three cards go left, right and across, and in the fourth deal none", () => {
  const match = localMatch(hearts, { options: { target: 500 } });
  for (const [deal, way] of [1, 3, 2].entries()) {
    const passes = match.world.hands.map((hand) => hand.slice(0, 3));
    assert.equal(match.move(0, { answer: passes[0].slice(1) }), "Pick exactly 3.");
    passes.forEach((answer, seat) => assert.equal(match.move(seat, { answer }), undefined));
    passes.forEach((passed, seat) => {
      assert.ok(passed.every((card) => match.world.hands[(seat + way) % 4].includes(card)));
    });
    while (match.world.deals === deal + 1) match.expire();
  }
  assert.equal(offered(match), "2♣");
});

test("the two of clubs leads, suit is followed, and no points fall on the first trick", () => {
  const match = dealt(MIXED);
  assert.deepEqual([match.awaited, offered(match)], [[0], "2♣"]);
  play(match, "2♣");
  assert.equal(offered(match), "J♣ A♣");
  assert.equal(match.move(1, { answer: cards("4♦")[0] }), "That is not one of the choices.");
  play(match, "J♣");
  assert.equal(offered(match), "K♦ A♦ 2♠");
});

test("a hand of nothing but hearts may play one on the first trick", () => {
  const match = dealt(A_SUIT_EACH);
  play(match, "2♣ 2♦ 2♠");
  assert.equal(choices(match).length, 13);
});

test("the highest of the suit takes the trick, and hearts lead only once they are broken", () => {
  const match = dealt(MIXED);
  play(match, "2♣ A♣ A♦ Q♣");
  match.expire();
  assert.deepEqual(match.awaited, [1]);
  assert.doesNotMatch(offered(match), /♥/);
  play(match, "J♣ A♥ K♣ 3♣ 3♠ 3♥ 4♥ Q♠");
  match.expire();
  assert.deepEqual([match.awaited, match.world.taken], [[2], [0, 0, 15, 1]]);
  assert.match(offered(match), /♥/);
});

test("whoever takes every point shoots the moon, and the others get 26", () => {
  const match = dealt(A_SUIT_EACH, 26);
  while (!match.outcome) match.expire();
  assert.deepEqual([match.outcome.winners, match.world.scores], [[0], [0, 26, 26, 26]]);
  assert.equal(match.view().log?.at(-1)?.text, "\u2068Seat 0\u2069 shoots the moon");
});
