import assert from "node:assert/strict";
import fc from "fast-check";
import { tictactoe } from "../../../games/index.ts";
import { localMatch } from "../../../rules/testing.ts";
import { cellAt, cubeOf, pointOf } from "../../../games/tictactoe/rules/cube.ts";
import { Position } from "../../../games/tictactoe/rules/position.ts";

// ((n + 2)³ − n³) / 2, from Wikipedia's "Nd game".
const LINES_BY_SIZE = { 3: 49, 4: 76, 5: 109, 6: 148, 7: 193, 8: 244 };

function play(match, cells) {
  const { size } = match.view().shared;
  for (const cell of cells)
    assert.equal(match.move(match.awaited[0], pointOf(size, cell)), undefined);
}

/** Whether `seat`, moving next on a cube of size 3, completes a line within `moves` of its own. */
function winsWithin(position, seat, moves) {
  if (position.wins(seat).length > 0) return true;
  if (moves === 1) return false;
  return sensibleCells(position, seat).some((cell) => {
    position.mark(cell, seat);
    const won = losesWithin(position, 1 - seat, moves - 1);
    position.unmark(cell);
    return won;
  });
}

function losesWithin(position, seat, moves) {
  if (position.wins(seat).length > 0) return false;
  return sensibleCells(position, seat).every((cell) => {
    position.mark(cell, seat);
    const lost = winsWithin(position, 1 - seat, moves);
    position.unmark(cell);
    return lost;
  });
}

function sensibleCells(position, seat) {
  const blocks = position.wins(1 - seat);
  return blocks.length > 0 ? blocks : position.emptyCells();
}

function smallCube(marks) {
  return new Position(3, Object.assign(new Array(27).fill(0), marks));
}

describe("3D tic-tac-toe", () => {
  for (const [key, count] of Object.entries(LINES_BY_SIZE)) {
    const size = Number(key);
    it(`has ${count} different straight lines at size ${size}, and each of them wins`, () => {
      const { lines } = cubeOf(size);
      assert.equal(lines.length, count);
      assert.equal(
        new Set(lines.map((line) => String(line.toSorted((a, b) => a - b)))).size,
        count,
      );
      for (const line of lines) {
        const points = line.map((cell) => pointOf(size, cell));
        const steps = points
          .slice(1)
          .map((p, i) => ["x", "y", "z"].map((a) => p[a] - points[i][a]));
        assert.equal(new Set(steps.map(String)).size, 1);
        const match = localMatch(tictactoe, { options: { size, players: 1 } });
        play(match, line);
        assert.deepEqual(match.outcome, { winners: [0], reason: "line" });
      }
    });
  }

  it("stores the seat plus 1 at x + n·y + n²·z, and changes nothing else but the last move", () => {
    const match = localMatch(tictactoe);
    match.move(0, { x: 0, y: 0, z: 0 });
    const before = match.view(1).shared;
    match.move(1, { x: 1, y: 2, z: 3 });
    assert.deepEqual(match.view(0).shared, {
      ...before,
      cells: before.cells.with(57, 2),
      last: 57,
    });
  });

  it("does not count cells that follow each other in the array but not in the cube", () => {
    const match = localMatch(tictactoe, { options: { players: 1 } });
    play(match, [2, 3, 4, 5]);
    assert.equal(match.outcome, undefined);
  });

  it("says why it refuses a move, and keeps the turn", () => {
    const match = localMatch(tictactoe);
    play(match, [0, 1]);
    assert.match(match.move(0, { x: 1, y: 0, z: 0 }), /cell is taken: /);
    assert.match(match.move(0, { x: 0, y: 0, z: 0 }), /taken by your own mark/);
    assert.match(match.move(0, { x: 0, y: 4, z: 0 }), /y runs from 0 to 3/);
    assert.match(match.move(0, { x: 3, y: 3, z: -1 }), /z runs from 0 to 3/);
    assert.match(match.move(0, { x: 0.5, y: 0, z: 0 }), /Bad move: x/);
    assert.match(match.move(1, { x: 3, y: 3, z: 3 }), /not your turn/);
    assert.deepEqual(match.awaited, [0]);
  });

  it("refuses options out of range by name", () => {
    for (const options of [
      { size: 2 },
      { size: 9 },
      { players: 0 },
      { players: 9 },
      { turnSeconds: -1 },
    ]) {
      assert.throws(() => localMatch(tictactoe, { options }), new RegExp(Object.keys(options)[0]));
    }
  });

  it("passes over a seat that is out, keeps its marks, and lets the last one left win", () => {
    const match = localMatch(tictactoe, { options: { players: 4 } });
    play(match, [0, 1, 2, 3, 4]);
    match.expire();
    assert.deepEqual(match.awaited, [2]);
    match.resign(0);
    play(match, [5, 6]);
    assert.deepEqual(match.awaited, [2]);
    assert.deepEqual(match.view().shared.seats, [2, 3]);
    assert.deepEqual(match.view().shared.cells.slice(0, 7), [1, 2, 3, 4, 1, 3, 4]);
    match.resign(2);
    assert.deepEqual(match.outcome, { winners: [3], reason: "resigned" });
  });

  it("has no deadline at 0 seconds per turn", () => {
    const match = localMatch(tictactoe, { options: { turnSeconds: 0 } });
    assert.equal(match.expire(), "No deadline is pending.");
  });

  it("ends at the first full line, or in a draw when the cube is full", () => {
    const reasons = new Set();
    const games = fc.record({
      size: fc.integer({ min: 3, max: 5 }),
      players: fc.integer({ min: 1, max: 8 }),
      picks: fc.infiniteStream(fc.nat()),
    });
    const property = fc.property(games, ({ size, players, picks }) => {
      const match = localMatch(tictactoe, { options: { size, players } });
      const cells = new Array(size ** 3).fill(0);
      for (let turn = 0; !match.outcome; turn++) {
        const seat = turn % players;
        const moves = match.moves(seat);
        assert.equal(moves.length, cells.length - turn);
        const move = moves[picks.next().value % moves.length];
        assert.equal(match.move(seat, move), undefined);
        cells[cellAt(size, move)] = seat + 1;
        const won = cubeOf(size).lines.some((line) =>
          line.every((cell) => cells[cell] === seat + 1),
        );
        assert.deepEqual(
          match.outcome?.winners,
          won ? [seat] : moves.length === 1 ? [] : undefined,
        );
      }
      reasons.add(match.outcome.reason);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
    assert.deepEqual(reasons, new Set(["line", "full cube"]));
  });

  // These three facts were computed by search.
  describe("at size 3", () => {
    it("cannot be drawn by two players", () => {
      const position = smallCube({});
      const fills = (cell) =>
        cell === 27 ||
        [0, 1].some((seat) => {
          if (position.wins(seat).includes(cell)) return false;
          position.mark(cell, seat);
          const filled = fills(cell + 1);
          position.unmark(cell);
          return filled;
        });
      assert.equal(fills(0), false);
    });

    it("is won in 4 moves by opening in the centre", () => {
      assert.equal(losesWithin(smallCube({ 13: 1 }), 1, 3), true);
      assert.equal(losesWithin(smallCube({ 13: 1 }), 1, 2), false);
    });

    it("is won in 5 moves by taking the centre after a corner, an edge or a face", () => {
      for (const opening of [0, 1, 4]) {
        assert.equal(losesWithin(smallCube({ [opening]: 1, 13: 2 }), 0, 4), true);
      }
    });
  });
});
