import assert from "node:assert/strict";
import { tictactoeBeginner } from "../../../loadtest/bench/bots/beginners.ts";
import { tictactoe } from "../../../games/index.ts";
import { seededRandom } from "../../../rules/index.ts";
import { localMatch } from "../../../rules/testing.ts";
import { cellAt, pointOf } from "../../../games/tictactoe/rules/cube.ts";
import { ANY_DEPTH, ForcingSearch } from "../../../games/tictactoe/rules/forcing.ts";
import { Position } from "../../../games/tictactoe/rules/position.ts";
import { fixtureLines, playOut, tally } from "../../bots/bot-games.ts";

const FORCED_WINS = fixtureLines("tictactoe-forced-wins.txt").map((text) => {
  const [x, o, line] = text.split(" | ").map((cells) => cells.split(" ").map(Number));
  return { x, o, line };
});

/** Seat 0 is to move. */
function matchWith(marks, settings) {
  const match = localMatch(tictactoe, settings);
  marks.forEach((cells, seat) => cells.forEach((cell) => (match.world.cells[cell] = seat + 1)));
  return match;
}

function positionOf({ world }) {
  return new Position(world.size, world.cells);
}

function forcedWin(match, seat) {
  return new ForcingSearch(positionOf(match), 1e6).find(seat, 1 - seat, ANY_DEPTH);
}

/** The hard bot attacks, and seat 1 blocks. Returns the number of moves that the win took. */
async function convert(match) {
  let moves = 1;
  const block = () => {
    moves++;
    assert.deepEqual(positionOf(match).wins(1), [], "the defender could have won");
    const [threat] = positionOf(match).wins(0);
    assert.notEqual(threat, undefined, "the attacker let go");
    return pointOf(4, threat);
  };
  assert.deepEqual(await playOut(match, ["hard", block]), [0]);
  return moves;
}

describe("the tic-tac-toe bot", () => {
  it("is tested on winning lines that the rules accept", () => {
    assert.equal(FORCED_WINS.length, 33);
    for (const { x, o, line } of FORCED_WINS) {
      const match = matchWith([x, o]);
      line.forEach((cell, i) => assert.equal(match.move(i % 2, pointOf(4, cell)), undefined));
      assert.deepEqual(match.outcome.winners, [0]);
    }
  });

  it("on hard converts each known forced win in the fewest moves", async () => {
    for (const { x, o, line } of FORCED_WINS) {
      assert.equal(await convert(matchWith([x, o])), (line.length + 1) / 2);
    }
  });

  it("on hard converts the forced wins in random positions", async () => {
    const random = seededRandom("positions");
    for (let found = 0; found < 15;) {
      const cells = random.shuffle([...new Array(64).keys()]);
      const match = matchWith([cells.slice(0, 7), cells.slice(7, 14)]);
      if (positionOf(match).wins(0).length > 0 || !(forcedWin(match, 0)?.length > 5)) continue;
      await convert(match);
      found++;
    }
  });

  it("on hard defends against a long forced win wherever a quiet move can", async () => {
    let defended = 0;
    for (const { x, o } of FORCED_WINS.filter((_, index) => index >= 8 && index % 4 === 0)) {
      const holds = (cell) => !forcedWin(matchWith([[...o, cell], x]), 1);
      const match = matchWith([o, x]);
      const position = positionOf(match);
      const quiet = (cell) => !position.through[cell].some((line) => position.lacks(line, 0, 2));
      if (forcedWin(match, 0) || !position.emptyCells().filter(quiet).some(holds)) continue;
      assert.ok(holds(cellAt(4, await match.botMove(0, "hard"))), `against ${x.join(" ")}`);
      defended++;
    }
    assert.ok(defended >= 3, `only ${defended} positions had a defence`);
  });

  it("on hard wins size 3 from the centre, whoever gives it away", async () => {
    const options = { size: 3 };
    assert.deepEqual(await playOut(localMatch(tictactoe, { options }), ["hard", "hard"]), [0]);
    const match = localMatch(tictactoe, { options });
    match.move(0, { x: 0, y: 0, z: 0 });
    assert.deepEqual(await playOut(match, ["hard", "hard"]), [1]);
  });

  it("blocks the next seat before a later one, and ignores a seat that is out", async () => {
    const marks = [[], [0, 1, 2], [16, 17, 18], [32, 33, 34]];
    const match = matchWith(marks, { options: { players: 4 } });
    assert.equal(cellAt(4, await match.botMove(0, "medium")), 3);
    match.resign(1);
    assert.equal(cellAt(4, await match.botMove(0, "hard")), 19);
  });

  it("plays every size to the end, alone and in company", async () => {
    for (let size = 3; size <= 8; size++) {
      const alone = localMatch(tictactoe, { options: { size, players: 1 } });
      assert.deepEqual(await playOut(alone, ["hard"]), [0]);
      assert.equal(alone.world.cells.filter(Boolean).length, size);
      const levels = ["hard", "easy", "medium", "hard", "easy", "medium", "hard", "easy"];
      await playOut(localMatch(tictactoe, { options: { size, players: 11 - size } }), levels);
      const duel = localMatch(tictactoe, { options: { size } });
      assert.equal(duel.move(0, await duel.botMove(0, "hard")), undefined);
      await playOut(duel, ["medium", "easy"]);
    }
  });

  it("on hard beats medium, moving second too", async () => {
    const newMatch = (seed) => localMatch(tictactoe, { seed });
    // The first player has a forced win, and medium sometimes stumbles on one.
    const { won } = await tally(4, newMatch, () => ["hard", "medium"]);
    assert.ok(won >= 3, `won ${won} of 4`);
  });

  it("plays the same match again from the same seed, and another from another", async () => {
    const cellsFrom = async (seed) => {
      const match = localMatch(tictactoe, { seed });
      await playOut(match, ["hard", "medium"]);
      return match.world.cells;
    };
    assert.deepEqual(await cellsFrom("a"), await cellsFrom("a"));
    assert.notDeepEqual(await cellsFrom("a"), await cellsFrom("b"));
  });

  it("on easy loses to a beginner, and to medium", async () => {
    const newMatch = (seed) => localMatch(tictactoe, { seed });
    const random = seededRandom("beginner");
    for (const playersOf of [
      (match) => [(seat) => tictactoeBeginner(match.world, seat, random), "easy"],
      () => ["medium", "easy"],
    ]) {
      const { won, lost } = await tally(20, newMatch, playersOf);
      assert.ok(won >= 3 * lost, `won ${won} and lost ${lost}`);
    }
  });
});
