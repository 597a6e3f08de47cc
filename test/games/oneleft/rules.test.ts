import assert from "node:assert/strict";
import { after } from "../../../loadtest/bench/bots/beginners.ts";
import { oneleft } from "../../../games/index.ts";
import { countPegs, HOLES, JUMPS, legalJumps, moveOf } from "../../../games/oneleft/rules/board.ts";
import { pointOf, squareAt, SQUARES } from "../../../games/oneleft/rules/board.ts";
import { localMatch } from "../../../rules/testing.ts";
import { playOut } from "../../bots/bot-games.ts";
import { KNOWN_VALUES, matchFrom, SOLUTION } from "./positions.ts";

const { rules } = oneleft;

/** The worlds after each legal move, by the rules themselves. */
function nextWorlds(world) {
  return rules.moves({ shared: rules.shared(world) }, world.turn).map((move) => {
    const next = { ...world, pegs: [...world.pegs] };
    rules.play(next, world.turn, move);
    return next;
  });
}

/** For each of the square's eight symmetries, what a peg in each hole adds to a position's number. */
const WEIGHTS = [0, 1, 2, 3, 4, 5, 6, 7].map((turn) =>
  HOLES.map((square) => {
    const { x, y } = pointOf(square);
    const [a, b] = [turn & 1 ? 6 - x : x, turn & 2 ? 6 - y : y];
    return 2 ** HOLES.indexOf(squareAt(turn & 4 ? { x: b, y: a } : { x: a, y: b }));
  }),
);

function numberOf(pegs, weights) {
  let sum = 0;
  for (let hole = 0; hole < HOLES.length; hole++) if (pegs[HOLES[hole]]) sum += weights[hole];
  return sum;
}

function jump(fromX, fromY, toX, toY) {
  return { from: { x: fromX, y: fromY }, to: { x: toX, y: toY } };
}

describe("One Left", () => {
  it("starts with 32 pegs around an empty centre, on a board of 76 jumps", () => {
    const { pegs } = localMatch(oneleft).view().shared;
    assert.deepEqual([HOLES.length, countPegs(pegs), pegs[24], JUMPS.length], [33, 32, false, 76]);
  });

  // The full table adds up to the totals of Durango Bill, and of George Bell (arXiv:0903.3696).
  it("has the known number of sequences of up to six jumps", () => {
    let worlds = [localMatch(oneleft).world];
    const counts = [1];
    while (counts.length <= 6) counts.push((worlds = worlds.flatMap(nextWorlds)).length);
    assert.deepEqual(counts, [1, 4, 12, 60, 400, 2960, 24600]);
  });

  it("has the number of positions, up to symmetry, of OEIS A112737", () => {
    let level = [localMatch(oneleft).world.pegs];
    const counts = [1];
    while (counts.length <= 9) {
      const distinct = new Map();
      for (const pegs of level) {
        for (const next of legalJumps(pegs).map((each) => after(pegs, each))) {
          distinct.set(Math.min(...WEIGHTS.map((weights) => numberOf(next, weights))), next);
        }
      }
      counts.push((level = [...distinct.values()]).length);
    }
    assert.deepEqual(counts, [1, 1, 2, 8, 39, 171, 719, 2757, 9751, 31312]);
  });

  it("is won alone by the published solution, which is a draw between two", () => {
    for (const players of [1, 2]) {
      const match = localMatch(oneleft, { options: { players } });
      SOLUTION.forEach((move, i) => assert.equal(match.move(i % players, move), undefined));
      const winners = players === 1 ? [0] : [];
      assert.deepEqual(match.outcome, { winners, reason: "one peg left" });
      assert.equal(match.world.pegs.indexOf(true), 24);
    }
  });

  it("gives the known values of the positions with up to 10 pegs", () => {
    const valueOf = (world) => {
      const { winners } = rules.next(world);
      if (winners) return winners.length === 0 ? 0 : winners[0] === world.turn ? 1 : -1;
      let best = -1;
      for (const next of nextWorlds(world)) if (best < 1) best = Math.max(best, -valueOf(next));
      return best;
    };
    for (const { holes, value } of KNOWN_VALUES.filter(({ count }) => count <= 10)) {
      assert.equal(valueOf(matchFrom(holes).world), value, holes);
    }
  });

  it("goes to the last mover when several pegs are stuck, and alone to nobody", async () => {
    for (const players of [1, 2]) {
      const match = localMatch(oneleft, { options: { players } });
      const first = (seat) => match.moves(seat)[0];
      await playOut(match, [first, first]);
      const left = countPegs(match.world.pegs);
      const duel = { winners: [(31 - left) % 2], reason: "last jump" };
      assert.deepEqual(
        match.outcome,
        players === 2 ? duel : { winners: [], reason: `${left} pegs left` },
      );
    }
  });

  it("is lost by fleeing, on either turn, or by running out of time", () => {
    const fled = localMatch(oneleft);
    fled.resign(1);
    assert.deepEqual(fled.outcome, { winners: [0], reason: "resigned" });
    const late = localMatch(oneleft);
    late.expire();
    assert.deepEqual(late.outcome, { winners: [1], reason: "timeout" });
  });

  it("says why it refuses a jump", () => {
    const match = localMatch(oneleft);
    match.move(0, jump(3, 1, 3, 3));
    assert.match(match.move(1, jump(3, 0, 3, 2)), /no peg to jump over/);
    assert.match(match.move(1, jump(3, 1, 3, 3)), /no peg in that hole/);
    assert.match(match.move(1, jump(3, 5, 3, 3)), /empty hole/);
    assert.match(match.move(1, jump(5, 4, 3, 2)), /along a row or a column/);
    assert.match(match.move(1, jump(1, 3, 1, 1)), /off the board/);
    assert.match(match.move(1, jump(5, 3, 7, 3)), /Bad move: to.x/);
    assert.match(match.move(0, jump(1, 2, 3, 2)), /not your turn/);
  });

  it("accepts exactly the moves that it lists", () => {
    const pairs = SQUARES.flatMap((from) => SQUARES.map((to) => moveOf({ from, to })));
    for (const { holes } of KNOWN_VALUES.filter((_, i) => i % 10 === 0)) {
      const match = matchFrom(holes);
      const view = match.view(0);
      const accepted = pairs.filter((move) => rules.refuse(view, 0, move) === undefined);
      assert.deepEqual(accepted, match.moves(0));
    }
  });
});
