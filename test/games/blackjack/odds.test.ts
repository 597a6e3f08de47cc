import assert from "node:assert/strict";
import fc from "fast-check";
import { blackjack } from "../../../games/blackjack/game.ts";
import { basicStrategy } from "../../../games/blackjack/bot.ts";
import { isNatural, isSoft, pointsOf, scoreOf } from "../../../games/blackjack/rules/cards.ts";
import { seededRandom } from "../../../rules/index.ts";
import { localMatch } from "../../../rules/testing.ts";
import { stacked } from "./stacked.ts";

/** Computed exactly for six decks, standing on 17, with no peek. By the up card's points. */
const DEALER_BUSTS = {
  1: 0.115473,
  2: 0.353504,
  3: 0.374194,
  4: 0.395805,
  5: 0.418406,
  6: 0.422842,
  7: 0.261936,
  8: 0.243693,
  9: 0.229242,
  10: 0.212471,
};
const NATURALS = 192 / 4043;

function assertRate(what, { hits, tries }, expected) {
  const error = Math.sqrt((expected * (1 - expected)) / tries);
  assert.ok(Math.abs(hits / tries - expected) < 3 * error, `${what}: ${hits} of ${tries}`);
}

describe("Blackjack's odds", () => {
  it("match the known rates of dealer busts and naturals over 150,000 rounds", () => {
    const busts = Array.from({ length: 11 }, () => ({ hits: 0, tries: 0 }));
    const naturals = { hits: 0, tries: 0 };
    for (let seed = 0; seed < 150; seed++) {
      const match = localMatch(blackjack, { seed: `odds ${seed}`, options: { rounds: 1000 } });
      for (const { world } = match; ; match.expire()) {
        if (world.stage !== "settled") continue;
        const tally = busts[pointsOf(world.dealer[0])];
        tally.tries++;
        naturals.tries++;
        if (scoreOf(world.dealer) > 21) tally.hits++;
        if (isNatural(world.players[0].hands[0].cards)) naturals.hits++;
        if (match.outcome) break;
      }
    }
    for (const [up, rate] of Object.entries(DEALER_BUSTS)) assertRate(up, busts[up], rate);
    assertRate("naturals", naturals, NATURALS);
  });

  it("conserve chips over random legal play, with timeouts, latecomers and leavers", () => {
    const played = new Set();
    const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 7 }), (seed, seats) => {
      const random = seededRandom(seed);
      const match = localMatch(blackjack, { seed: `${seed}`, seats, options: { rules: "casino" } });
      while (!match.outcome) {
        const { world, awaited } = match;
        const chance = random.int(60);
        if (chance === 0) match.join();
        else if (chance === 1) match.resign(random.int(world.players.length));
        else if (chance === 2 || awaited.length === 0) match.expire();
        else {
          const seat = random.pick(awaited);
          const move = random.pick(match.moves(seat));
          if (move.action === "bet") move.amount = 1 + random.int(move.amount);
          assert.equal(match.move(seat, move), undefined);
          played.add(move.action);
        }
        let total = world.house;
        for (const { chips, insurance, hands } of world.players) {
          assert.ok(chips >= 0 && Number.isInteger(2 * chips), `${chips} chips`);
          total += chips;
          if (world.stage !== "settled") total += hands.reduce((sum, h) => sum + h.bet, insurance);
        }
        assert.equal(total, 1000 * world.players.length);
      }
    });
    fc.assert(property, { seed: 21, numRuns: 300 });
    assert.equal(played.size, 7);
  });
});

describe("Blackjack's basic strategy", () => {
  for (const [hand, up, action] of [
    ["T 6", "T", "hit"],
    ["T 2", "3", "hit"],
    ["T 2", "4", "stand"],
    ["6 5", "T", "double"],
    ["5 5", "9", "double"],
    ["A 7", "3", "double"],
    ["A 7", "8", "stand"],
    ["A 7", "9", "hit"],
    ["8 8", "T", "split"],
    ["9 9", "7", "stand"],
    ["K K", "6", "stand"],
    ["T T", "A", "decline"],
  ]) {
    it(`plays ${hand} against ${up} with ${action} in the casino`, async () => {
      const top = `${hand.replace(" ", ` ${up} `)} 5`;
      const match = localMatch(stacked(top), { options: { rules: "casino" } });
      match.move(0, await match.botMove(0));
      assert.deepEqual(await match.botMove(0), { action });
    });
  }

  it("plays like the dealer on easy, and by the chart on medium and hard", async () => {
    const match = localMatch(stacked("T 6 6 5"));
    const levels = ["easy", "medium", "hard"] as const;
    const moves = await Promise.all(levels.map((level) => match.botMove(0, level)));
    assert.deepEqual(
      moves.map(({ action }) => action),
      ["hit", "stand", "stand"],
    );
  });

  it("stands or hits where it cannot afford to double or split", async () => {
    for (const [top, action] of [
      ["A 3 7 5", "stand"],
      ["6 5 5 5", "hit"],
      ["8 T 8 5", "hit"],
    ]) {
      const match = localMatch(stacked(top), { options: { rules: "casino" } });
      match.move(0, { action: "bet", amount: 600 });
      assert.deepEqual(await match.botMove(0), { action });
    }
  });

  it("makes the best party move for every hand, as worked out for an endless shoe", () => {
    const card = (points) => 4 * (points - 1);
    const points = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
    function average(hand, value) {
      return points.reduce((sum, p) => sum + value([...hand, card(p)]) * (p < 10 ? 1 : 4), 0) / 13;
    }
    function remembered(value) {
      const known = {};
      return (hand) => (known[`${scoreOf(hand)} ${isSoft(hand)}`] ??= value(hand));
    }
    for (const up of points.map(card)) {
      const standing = remembered((hand) => {
        const wins = remembered((dealer) => {
          const score = scoreOf(dealer);
          return score < 17 ? average(dealer, wins) : Number(score > 21 || score <= scoreOf(hand));
        });
        return wins([up]);
      });
      const best = remembered((hand) =>
        scoreOf(hand) > 21 ? 0 : Math.max(standing(hand), average(hand, best)),
      );
      for (const cards of points.flatMap((a) => points.map((b) => [card(a), card(b)]))) {
        const players = [{ hands: [{ cards, score: scoreOf(cards) }] }];
        const table = { rules: "party", stage: "playing", dealer: { cards: [up] }, players };
        const action = average(cards, best) > standing(cards) ? "hit" : "stand";
        assert.deepEqual(basicStrategy(table, 0), { action }, `${cards.join(" ")} against ${up}`);
      }
    }
  });
});
