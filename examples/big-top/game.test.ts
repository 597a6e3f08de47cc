import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { cardOf, nameOf, type Name } from "./cards.ts";
import { bigTop } from "./game.ts";
import { moneyMove } from "./money-player.ts";

/** A first turn in which seat 0 holds these cards. */
function holding(...names: Name[]) {
  const match = localMatch(bigTop);
  const cards = names.map((name, index) => cardOf(name, 1000 + index));
  match.world.players[0].hand.splice(0, 5, ...cards);
  const play = (answer: number) =>
    assert.equal(match.move(0, { action: "play", answer }), undefined);
  return { match, cards, play };
}

test("a turn buys one card that the hand can pay for, and draws five", () => {
  const { match } = holding("Penny", "Florin", "Poster");
  assert.ok(match.move(0, { action: "buy", answer: "Clown" }));
  assert.equal(match.move(0, { action: "buy", answer: "Barker" }), undefined);
  const { hand, discard } = match.world.players[0];
  assert.deepEqual(discard.map(nameOf), ["Poster", "Penny", "Florin", "Barker"]);
  assert.deepEqual([hand.length, match.awaited, match.world.supply.Barker], [5, [1], 9]);
});

test("a Sweeper scraps up to four cards in one answer, and uses up the turn's act", () => {
  const { match, cards, play } = holding("Sweeper", "Penny", "Penny", "Poster", "Barker", "Boo");
  play(cards[0]);
  assert.ok(match.move(0, { answer: cards.slice(1) }));
  assert.equal(match.move(0, { answer: [cards[3], cards[5]] }), undefined);
  assert.deepEqual(match.view(0).own.hand.map(nameOf), ["Penny", "Penny", "Barker"]);
  assert.ok(match.move(0, { action: "play", answer: cards[4] }));
});

test("an Encore of a Lion asks the rival twice", () => {
  const { match, cards, play } = holding("Encore", "Lion");
  play(cards[0]);
  match.move(0, { answer: [cards[1]] });
  match.move(1, { answer: "Take a Boo" });
  match.move(1, { answer: "Discard 2" });
  match.move(1, { answer: match.view(1).own.hand.slice(0, 2) });
  const { shared, own } = match.view(1);
  assert.deepEqual([own.hand.length, shared.players[1].fame, match.awaited], [3, 2, [0]]);
  assert.equal(match.view(0).own.hand.length, 4);
});

test("an Encore asks even a hand with no act, which would otherwise show", async () => {
  const { match, cards, play } = holding("Encore", "Penny");
  play(cards[0]);
  assert.deepEqual([match.moves(0), await match.botMove(0)], [[{ answer: [] }], { answer: [] }]);
  assert.equal(match.move(0, { answer: [] }), undefined);
});

test("the hard bot beats a player who buys only money and fame", async () => {
  let won = 0;
  for (let index = 0; index < 3; index++) {
    const match = localMatch(bigTop, { seed: `${index}` });
    while (!match.outcome) {
      const [seat] = match.awaited;
      const move =
        seat === index % 2 ? await match.botMove(seat, "hard") : moneyMove(match.view(seat));
      assert.equal(match.move(seat, move), undefined);
    }
    won += Number(match.outcome.winners.includes(index % 2));
  }
  assert.ok(won >= 2, `It won ${won} of 3.`);
});
