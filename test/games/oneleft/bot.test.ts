import assert from "node:assert/strict";
import { after, oneleftBeginner } from "../../../loadtest/bench/bots/beginners.ts";
import { oneleft } from "../../../games/index.ts";
import { seededRandom } from "../../../rules/index.ts";
import { countPegs, legalJumps } from "../../../games/oneleft/rules/board.ts";
import { duelSolver, LOSES, pack, WINS } from "../../../games/oneleft/rules/solver.ts";
import { localMatch } from "../../../rules/testing.ts";
import { playOut, tally } from "../../bots/bot-games.ts";
import { KNOWN_VALUES, matchFrom, SOLUTION } from "./positions.ts";

/** Plain minimax, which shares nothing with the bot's search. */
function valueOf(pegs) {
  if (countPegs(pegs) === 1) return 0;
  let best = -1;
  for (const jump of legalJumps(pegs)) {
    if (best < 1) best = Math.max(best, 0 - valueOf(after(pegs, jump)));
  }
  return best;
}

describe("the One Left bot", () => {
  it("finds the known value of all 110 positions, of up to 24 pegs", () => {
    assert.equal(KNOWN_VALUES.length, 110);
    for (const { holes, value, count } of KNOWN_VALUES) {
      // The draw goes against the expected result, so that a draw would fail either way.
      const onePeg = (count % 2 === 1) === (value === 1) ? LOSES : WINS;
      const verdict = duelSolver(onePeg, { nodes: count > 18 ? 3e6 : 1e5 });
      assert.equal(verdict(pack(matchFrom(holes).world.pegs), count), value === 1 ? WINS : LOSES);
    }
  });

  it("on hard wins won positions from 18 pegs down, against itself", async () => {
    for (const { holes, value } of KNOWN_VALUES.filter(
      ({ count }, i) => count <= 18 && i % 3 === 0,
    )) {
      const match = matchFrom(holes);
      if (match.moves(0).length === 0) continue;
      const winners = await playOut(match, ["hard", "hard"]);
      assert.deepEqual(winners, [value === 1 ? 0 : 1], holes);
    }
  });

  it("on hard keeps the value of a position, a draw too", async () => {
    const values = new Set();
    for (let played = 22; played < SOLUTION.length; played++) {
      const match = localMatch(oneleft);
      SOLUTION.slice(0, played).forEach((move, i) => match.move(i % 2, move));
      const value = valueOf(match.world.pegs);
      match.move(played % 2, await match.botMove(played % 2, "hard"));
      assert.equal(0 - valueOf(match.world.pegs), value);
      values.add(value);
    }
    assert.deepEqual(values, new Set([-1, 0, 1]));
  });

  it("on hard solves the puzzle, from the start and from the middle of another solution", async () => {
    for (const played of [0, 14]) {
      const match = localMatch(oneleft, { options: { players: 1 } });
      for (const move of SOLUTION.slice(0, played)) match.move(0, move);
      assert.deepEqual(await playOut(match, ["hard"]), [0]);
    }
  });

  it("on easy loses to medium, and to a beginner who looks at the last few jumps", async () => {
    const newMatch = (seed) => localMatch(oneleft, { seed });
    const random = seededRandom("beginner");
    const beginner = (match) => (seat) => oneleftBeginner(match.world, seat, random);
    for (const playersOf of [(match) => [beginner(match), "easy"], () => ["medium", "easy"]]) {
      const { won, lost } = await tally(30, newMatch, playersOf);
      assert.ok(won >= 2 * lost, `won ${won} and lost ${lost}`);
    }
  });
});
