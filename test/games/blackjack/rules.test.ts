import assert from "node:assert/strict";
import { blackjack } from "../../../games/blackjack/game.ts";
import { scoreOf } from "../../../games/blackjack/rules/cards.ts";
import { localMatch } from "../../../rules/testing.ts";
import { cards, stacked } from "./stacked.ts";

/** The deal is a card to each seat, the up card, a second to each seat, and the hole card. */
function party(top, { seats = 1, rounds = 10 } = {}) {
  return localMatch(stacked(top), { seats, options: { rounds } });
}

function casino(top, { bets = [100], rounds = 10 } = {}) {
  const options = { rules: "casino", rounds };
  const match = localMatch(stacked(top), { seats: bets.length, options });
  bets.forEach((amount, seat) => assert.equal(match.move(seat, bet(amount)), undefined));
  return match;
}

function play(match, actions, seat = 0) {
  for (const action of actions.split(" ").filter(Boolean)) {
    assert.equal(match.move(seat, { action }), undefined, action);
  }
}

const bet = (amount) => ({ action: "bet", amount });
const table = (match) => match.view().shared;
const player = (match, seat = 0) => table(match).players[seat];
const results = (match, seat = 0) => player(match, seat).hands.map(({ result }) => result);
const actions = (match, seat = 0) => match.moves(seat).map(({ action }) => action);

describe("Blackjack's cards", () => {
  it("count an ace as 11 where that does not bust", () => {
    const scores = { "A K": 21, "A A": 12, "A A 9": 21, "A 6 9": 16, "K Q 2": 22, "J T": 20 };
    for (const [hand, score] of Object.entries(scores)) assert.equal(scoreOf(cards(hand)), score);
  });

  it("come from six decks, reshuffled between rounds once 234 are out", () => {
    const match = localMatch(blackjack, { seats: 7, options: { rounds: 60 } });
    const counts = new Array(52).fill(0);
    for (const card of match.world.shoe.cards) counts[card]++;
    assert.deepEqual(counts, new Array(52).fill(6));
    while (!match.outcome) {
      const before = table(match);
      match.expire();
      const isDue = before.stage === "settled" && 312 - before.cardsLeft >= 234;
      assert.equal(table(match).shoe, before.shoe + (isDue ? 1 : 0));
    }
    assert.ok(table(match).shoe > 3);
  });

  it("finish a round from the discards when the shoe runs dry", () => {
    const match = party("2 5 2 5");
    const { shoe } = match.world;
    Object.assign(shoe, { dealt: 312, discards: 233 });
    play(match, "hit stand");
    assert.deepEqual(shoe.cards.slice(312).sort(), shoe.cards.slice(0, 233).sort());
    assert.equal(player(match).hands[0].cards[2], shoe.cards[312]);
    match.expire();
    assert.equal(table(match).shoe, 2);
  });
});

describe("Blackjack by party rules", () => {
  for (const [title, top, moves, result, dealer] of [
    ["a higher score wins", "T T 9 8", "stand", "win", "T 8"],
    ["a lower score loses", "T T 7 8", "stand", "lose", "T 8"],
    ["a tie wins", "T T 8 8", "stand", "win", "T 8"],
    ["the dealer draws to 16", "T T 8 6 3", "stand", "lose", "T 6 3"],
    ["the dealer stands on a soft 17", "T A 7 6 4", "stand", "win", "A 6"],
    ["any hand wins if the dealer busts", "2 T 2 6 K", "stand", "win", "T 6 K"],
    ["a bust loses, and the dealer need not draw", "T T 6 6 K", "hit", "lose", "T 6"],
    ["three cards of 21 beat a natural, with no peek", "7 A 7 K 7", "hit", "win", "A K"],
  ]) {
    it(title, () => {
      const match = party(top);
      play(match, moves);
      assert.deepEqual(results(match), [result]);
      assert.deepEqual(table(match).dealer.cards, cards(dealer));
      assert.equal(player(match).wins, result === "win" ? 1 : 0);
    });
  }

  it("shows and counts only the dealer's up card until the seats have played, in order", () => {
    const match = party("T 9 5h 8 7 Ks", { seats: 2 });
    assert.deepEqual(table(match).dealer, { cards: cards("5h"), score: 5, hole: true });
    assert.equal(match.move(1, { action: "hit" }), "It is not your turn.");
    play(match, "stand");
    assert.deepEqual([match.awaited, results(match)], [[1], [""]]);
    play(match, "stand", 1);
    assert.deepEqual(table(match).dealer.cards.slice(0, 2), cards("5h Ks"));
  });

  it("has only hit and stand", () => {
    const match = party("8 5 8 5");
    assert.deepEqual(actions(match), ["hit", "stand"]);
    for (const move of [{ action: "split" }, { action: "double" }, bet(5)]) {
      assert.equal(match.move(0, move), "Party rules have only hit and stand.");
    }
  });

  it("gives 20 seconds a decision, then stands the hand, and pauses 3 seconds", () => {
    const match = party("T T 9 8");
    const next = () =>
      blackjack.rules.next(structuredClone(match.world), { seats: [0], show() {} });
    assert.deepEqual(next(), { wait: [0], ms: 20_000 });
    match.world.players[0].hands[0].done = true;
    assert.deepEqual(next(), { wait: [], ms: 3_000 });
    match.world.players[0].hands[0].done = false;
    match.expire();
    assert.deepEqual([results(match), match.awaited], [["win"], []]);
    match.expire();
    assert.equal(table(match).round, 2);
  });

  it("goes to those who won most rounds, and leaves the last round on the table", () => {
    const match = party("T T T T 9 7 8 8", { seats: 3, rounds: 1 });
    for (const seat of [0, 1, 2]) play(match, "stand", seat);
    const scores = { 0: 1, 1: 0, 2: 1 };
    assert.deepEqual(match.outcome, { winners: [0, 2], reason: "most rounds won", scores });
    assert.deepEqual(player(match, 1).hands[0].cards, cards("T 7"));
    assert.deepEqual(results(match, 1), ["lose"]);
  });
});

describe("Blackjack by casino rules", () => {
  for (const [title, top, moves, expected, gain] of [
    ["a win pays evens", "T T 9 8", "stand", "win", 100],
    ["a tie pushes", "T T 8 8", "stand", "push", 0],
    ["a natural pays 3 to 2", "A 6 K 5", "", "win", 150],
    ["two naturals push", "A K K A", "", "push", 0],
    ["the dealer peeks under a ten", "6 K 5 A", "", "lose", -100],
    ["the dealer peeks under an ace, after insurance", "6 A 5 K", "decline", "lose", -100],
    ["insurance costs half the bet and pays 2 to 1", "6 A 5 K", "insure", "lose", 0],
    ["insurance is lost without a natural", "T A T 8", "insure stand", "win", 50],
    ["an insured natural wins evens either way", "A A K K", "insure", "push", 100],
    ["a double takes one card", "2 T 3 7 2", "double", "lose", -200],
    ["a hard 19 may be doubled too", "T T 9 7 2", "double", "win", 200],
    ["a double may follow a split", "8 T 8 8 3 T 9", "split double stand", "win push", 200],
    ["any two tens split", "K T Q 9 T 8", "split stand stand", "win lose", 0],
    ["split aces take one card and are not split again", "A T A 7 A 2", "split", "lose lose", -200],
    ["21 after a split is no natural", "A T A 6 K K 5", "split", "push push", 0],
    ["a bust loses though the dealer busts", "8 T 8 6 T T T T", "split hit stand", "lose win", 0],
  ]) {
    it(title, () => {
      const match = casino(top);
      play(match, moves);
      assert.deepEqual(results(match), expected.split(" "));
      assert.deepEqual([player(match).gain, player(match).chips], [gain, 1000 + gain]);
    });
  }

  it("pays a natural on an odd bet to the half chip, and draws nothing for it", () => {
    const match = casino("A 6 K 5", { bets: [5] });
    assert.equal(player(match).chips, 1007.5);
    assert.deepEqual(table(match).dealer.cards, cards("6 5"));
  });

  it("splits to four hands and no further", () => {
    const match = casino("8 5 8 5 8 8 8 8 8 8");
    play(match, "split split split");
    assert.equal(player(match).hands.length, 4);
    assert.equal(match.move(0, { action: "split" }), "You can split to 4 hands at most.");
  });

  it("refuses each move out of place with its reason", () => {
    const match = casino("2 A 3 5 2");
    const refusal = (action) => match.move(0, { action });
    assert.equal(refusal("hit"), "Take or decline insurance first.");
    play(match, "decline");
    assert.equal(refusal("insure"), "Insurance is not on offer now.");
    assert.equal(refusal("split"), "You can split only two cards of the same value.");
    assert.match(refusal("surrender"), /^Bad move: action/);
    play(match, "hit");
    assert.equal(refusal("double"), "You can double only on two cards.");
  });

  it("offers no insurance, double or split that the chips do not cover", () => {
    const match = casino("8 A 8 5", { bets: [700] });
    assert.deepEqual(actions(match), ["hit", "stand"]);
    assert.equal(match.move(0, { action: "split" }), "You need 700 chips to split.");
  });

  it("refuses a bet that is negative, fractional, too large or late, with its reason", () => {
    const match = localMatch(stacked("T 5 6 5"), { seats: 2, options: { rules: "casino" } });
    assert.equal(match.move(0, bet(-5)), "A bet must be at least 1 chip.");
    assert.equal(match.move(0, bet(0)), "A bet must be at least 1 chip.");
    assert.equal(match.move(0, bet(2.5)), "A bet must be a whole number of chips.");
    assert.match(match.move(0, bet(1001)), /more than the 1000 chips that you have/);
    for (const amount of [NaN, Infinity, "10", undefined]) {
      assert.match(match.move(0, bet(amount)), /^Bad move: amount/);
    }
    assert.equal(match.move(0, { action: "hit" }), "Place your bet first.");
    assert.equal(match.move(0, bet(7)), undefined);
    assert.match(match.move(0, bet(9)), /not your turn/);
    match.expire();
    assert.equal(match.move(0, bet(9)), "Bets are closed for this round.");
    assert.match(match.move(1, bet(9)), /not your turn/);
    assert.deepEqual([player(match, 0).chips, player(match, 1).chips], [993, 1000]);
    assert.deepEqual(player(match, 1).hands, []);
  });

  it("takes all bets at once, and keeps each sealed until the deal", () => {
    const match = localMatch(stacked("T T 5 6 6 5"), { seats: 2, options: { rules: "casino" } });
    assert.deepEqual(match.awaited, [0, 1]);
    const before = match.view(0);
    match.move(1, bet(137));
    assert.deepEqual(match.view(0), before);
    assert.deepEqual(match.view(1).own, { bet: 137 });
    match.move(0, bet(10));
    assert.equal(player(match, 1).hands[0].bet, 137);
  });

  it("lets a round pass when nobody bets", () => {
    const match = localMatch(blackjack, { options: { rules: "casino", rounds: 1 } });
    match.expire();
    assert.deepEqual(match.outcome.scores, { 0: 1000 });
  });

  it("plays on without a seat that has no chips, and goes to the most chips", () => {
    const match = casino("T T T 7 9 8", { bets: [1000, 10], rounds: 2 });
    play(match, "stand");
    play(match, "stand", 1);
    match.expire();
    assert.deepEqual(match.awaited, [1]);
    match.expire();
    const scores = { 0: 0, 1: 1010 };
    assert.deepEqual(match.outcome, { winners: [1], reason: "most chips", scores });
  });

  it("ends early when nobody can bet", () => {
    const match = casino("T T 7 8", { bets: [1000] });
    play(match, "stand");
    assert.deepEqual([match.outcome.scores, table(match).round], [{ 0: 0 }, 1]);
  });
});

describe("Blackjack's latecomers and leavers", () => {
  it("deals a latecomer in from the next round", () => {
    const match = party("T T 9 8");
    assert.equal(match.join(), 1);
    assert.deepEqual([player(match, 1).hands, match.awaited], [[], [0]]);
    play(match, "stand");
    match.expire();
    assert.equal(player(match, 1).hands[0].cards.length, 2);
  });

  it("does not let untouched chips win for a seat that came too late to play", () => {
    const match = casino("T T 7 8", { rounds: 1 });
    match.join();
    play(match, "stand");
    assert.deepEqual(match.outcome.winners, [0]);
  });

  it("seats seven, and another when one has left", () => {
    const match = localMatch(blackjack, { seats: 7 });
    assert.equal(match.join(), "The match is full.");
    match.resign(3);
    assert.equal(match.join(), 7);
  });

  it("passes the turn on from a leaver, who forfeits the hand and the match", () => {
    const match = casino("T T T T 7 8", { bets: [10, 500], rounds: 1 });
    match.resign(0);
    play(match, "stand", 1);
    assert.deepEqual([results(match), player(match).chips], [["lose"], 990]);
    assert.deepEqual(match.outcome.winners, [1]);
  });

  it("ends with no winner when everyone has left", () => {
    const match = party("T T 9 8");
    match.resign(0);
    assert.deepEqual(match.outcome, { winners: [], reason: "everyone left" });
  });
});
