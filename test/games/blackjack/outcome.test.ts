import assert from "node:assert/strict";
import { blackjack } from "../../../games/blackjack/game.ts";
import { version1 } from "../../../games/blackjack/rules/version-1.ts";
import { localMatch } from "../../../rules/testing.ts";
import { stacked } from "./stacked.ts";

const hit = { action: "hit" };
const stand = { action: "stand" };
const bet = (amount: number) => ({ action: "bet", amount });

/** A step is a move, "resign" or, without a seat, a deadline. */
function outcomeAfter(shoe: string, seats: number, options: object, steps: any[][], rules?) {
  const game = stacked(shoe, undefined, rules);
  const match = localMatch(game, { seats, options: { rounds: 1, ...options } }) as any;
  for (const [seat, move] of steps) {
    if (seat === undefined) match.expire();
    else if (move === "resign") match.resign(seat);
    else assert.equal(match.move(seat, move), undefined);
  }
  return match.outcome;
}

describe("Blackjack's result", () => {
  const casino = { rules: "casino" };
  // oxfmt-ignore
  const cases: [string, Parameters<typeof outcomeAfter>, object, winnersInVersion1: number[]][] = [
    ["a lone player who bets all and busts", ["T T 6 8 K", 1, casino, [[0, bet(1000)], [0, hit]]],
      { winners: [], reason: "dealer wins", scores: { 0: 0 } }, [0]],
    ["a lone player with a small loss", ["T T 6 8", 1, casino, [[0, bet(1)], [0, stand]]],
      { winners: [], reason: "dealer wins", scores: { 0: 999 } }, [0]],
    ["a lone player who pushes", ["T T 8 8", 1, casino, [[0, bet(10)], [0, stand]]],
      { winners: [], reason: "broke even", scores: { 0: 1000 } }, [0]],
    ["a lone player with a profit", ["T T 9 8", 1, casino, [[0, bet(10)], [0, stand]]],
      { winners: [0], reason: "beat the dealer", scores: { 0: 1010 } }, [0]],
    ["a lone player with no round won", ["T T 6 8", 1, {}, [[0, stand]]],
      { winners: [], reason: "dealer wins", scores: { 0: 0 } }, [0]],
    ["a lone player with half of the rounds", ["T T 6 8 T T 9 8", 1, { rounds: 2 }, [[0, stand], [], [0, stand]]],
      { winners: [0], reason: "beat the dealer", scores: { 0: 1 } }, [0]],
    ["a loser of 100 beside someone who never bet", ["T T 6 8", 2, casino, [[0, bet(100)], [], [0, stand]]],
      { winners: [0], reason: "most chips", scores: { 0: 900 } }, [1]],
    ["a loser who resigns beside someone who never bet", ["T T 6 8", 2, casino, [[0, bet(100)], [], [0, "resign"]]],
      { winners: [1], reason: "last to leave", ranks: { 0: 2, 1: 1 } }, [1]],
    ["two who never bet", ["", 2, casino, [[]]],
      { winners: [], reason: "no bets", scores: { 0: 1000, 1: 1000 } }, [0, 1]],
    ["two with no round won", ["T T T 6 7 8", 2, {}, [[0, stand], [1, stand]]],
      { winners: [], reason: "dealer wins", scores: { 0: 0, 1: 0 } }, [0, 1]],
    ["three who resign in turn", ["2 2 2 2 2 2 2 2", 3, { rounds: 5 }, [[1, "resign"], [2, "resign"], [0, "resign"]]],
      { winners: [0], reason: "last to leave", ranks: { 0: 1, 1: 3, 2: 2 } }, []],
  ];
  for (const [name, [shoe, seats, options, steps], outcome, before] of cases) {
    it(`is true for ${name}, and stays as it was for a match of version 1`, () => {
      assert.deepEqual(outcomeAfter(shoe, seats, options, steps), outcome);
      assert.deepEqual(outcomeAfter(shoe, seats, options, steps, version1).winners, before);
    });
  }

  it("is by version 1 for the matches that it stored", () => {
    assert.deepEqual(
      blackjack.earlier!.map(({ rules }) => rules),
      [version1],
    );
  });
});
