import assert from "node:assert/strict";
import { z } from "zod";
import { turnRules } from "../../rules/index.ts";
import { localMatch } from "../../rules/testing.ts";
import { playOut, tally } from "./bot-games.ts";

/** A game whose view is its whole world, and whose move is a number. */
function openGame(rules) {
  return { rules: turnRules({ seats: 2, move: z.int(), shared: (world) => world, ...rules }) };
}

/** Seats take one to three sticks in turn, and whoever takes the last one wins. */
function nim(sticks, { seats = 2, pauses = false } = {}) {
  return openGame({
    seats,
    setup: () => ({ sticks, turn: 0, resting: false }),
    moves: ({ shared }) => [1, 2, 3].filter((take) => take <= shared.sticks),
    play(world, seat, take) {
      Object.assign(world, { sticks: world.sticks - take, turn: (seat + 1) % seats });
      world.resting = pauses;
    },
    next(world) {
      if (world.sticks === 0) return { winners: [(world.turn + seats - 1) % seats] };
      if (!world.resting) return { wait: [world.turn] };
      world.resting = false;
      return { wait: [], ms: 100 };
    },
  });
}

const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

const connectFour = openGame({
  setup: () => ({ columns: [[], [], [], [], [], [], []], turn: 0, won: false }),
  moves: ({ shared }) => [0, 1, 2, 3, 4, 5, 6].filter((x) => shared.columns[x].length < 6),
  play(world, seat, x) {
    const y = world.columns[x].push(seat) - 1;
    const run = (dx, dy, n = 1) =>
      world.columns[x + n * dx]?.[y + n * dy] === seat ? run(dx, dy, n + 1) : n - 1;
    world.won = DIRECTIONS.some(([dx, dy]) => run(dx, dy) + run(-dx, -dy) >= 3);
    world.turn = 1 - seat;
  },
  next({ columns, turn, won }) {
    if (won) return { winners: [1 - turn] };
    return columns.every((column) => column.length === 6) ? { winners: [] } : { wait: [turn] };
  },
});

function connectFourAfter(columns, seed) {
  const match = localMatch(connectFour, { seed });
  columns.forEach((x, i) => assert.equal(match.move(i % 2, x), undefined));
  return match;
}

describe("the stock searching bot", () => {
  it("plays Nim perfectly on hard", async () => {
    for (const sticks of [5, 6, 7, 9, 10, 11, 13]) {
      assert.equal(await localMatch(nim(sticks)).botMove(0, "hard"), sticks % 4);
    }
  });

  it("proves as much where an empty scramble says that nothing is secret", async () => {
    const rules = { ...nim(13).rules, shared: ({ sticks }) => ({ sticks }), secrets: false };
    assert.equal(await localMatch({ rules }).botMove(0, "hard"), 1);
  });

  it("searches through pauses", async () => {
    assert.equal(await localMatch(nim(10, { pauses: true })).botMove(0, "hard"), 2);
  });

  it("plays each of three seats for itself", async () => {
    // Seat 0 leaves four sticks: seat 1 cannot reach the last, and seat 2 must not miss it.
    assert.deepEqual(
      await playOut(localMatch(nim(5, { seats: 3 })), [() => 1, "hard", "hard"]),
      [2],
    );
  });

  it("takes a win at every level, even with a loss to block", async () => {
    for (const level of ["easy", "medium", "hard"]) {
      assert.equal(await connectFourAfter([6, 0, 6, 0, 6, 0]).botMove(0, level), 6);
    }
  });

  it("blocks a loss on medium and hard", async () => {
    for (const level of ["medium", "hard"]) {
      for (const seed of ["1", "2", "3"]) {
        assert.equal(await connectFourAfter([0, 3, 0, 3, 0], seed).botMove(1, level), 0);
      }
    }
  });

  it("on hard makes a double threat, and prevents one", async () => {
    assert.ok([1, 4].includes(await connectFourAfter([2, 2, 3, 3]).botMove(0, "hard")));
    assert.ok([1, 4].includes(await connectFourAfter([2, 2, 3]).botMove(1, "hard")));
  });

  it("is stronger on medium than on easy", async () => {
    const newMatch = (seed) => localMatch(connectFour, { seed });
    const { won } = await tally(6, newMatch, () => ["medium", "easy"]);
    assert.ok(won >= 5, `won ${won} of 6`);
  });

  it("repeats itself from the same seed, and leaves the world alone", async () => {
    const [first, second] = [connectFourAfter([3]), connectFourAfter([3])];
    const before = structuredClone(first.world);
    await first.botMove(1, "medium");
    assert.deepEqual(first.world, before);
    for (const match of [first, second]) await playOut(match, ["easy", "medium"]);
    assert.deepEqual(first.world, second.world);
  });

  it("weighs chances, and does not take one lucky draw for a sure win", async () => {
    const wager = openGame({
      setup: () => ({ winner: -1 }),
      moves: () => [20, 45, 80],
      play(world, _seat, percent, { random }) {
        world.winner = random.int(100) < percent ? 0 : 1;
      },
      next: ({ winner }) => (winner < 0 ? { wait: [0] } : { winners: [winner] }),
    });
    for (const seed of ["1", "2", "3", "4"]) {
      assert.equal(await localMatch(wager, { seed }).botMove(0, "medium"), 80);
    }
  });

  it("moves for a seat that is awaited with others", async () => {
    for (const wait of [[0, 1], "anyone"]) {
      const highest = openGame({
        setup: () => ({ bids: [0, 0] }),
        moves: ({ shared }, seat) => (shared.bids[seat] > 0 ? [] : [1, 2, 3]),
        play: (world, seat, bid) => void (world.bids[seat] = bid),
        next: ({ bids: [a, b] }) => (a && b ? { winners: [a > b ? 0 : 1] } : { wait }),
      });
      assert.equal(await localMatch(highest).botMove(1, "medium"), 3);
    }
  });

  it("keeps to its budget in a game that never ends", async () => {
    let plays = 0;
    const endless = openGame({
      setup: () => ({}),
      moves: () => [0, 1],
      play: () => void plays++,
      next: () => ({ wait: [0] }),
    });
    assert.ok([0, 1].includes(await localMatch(endless).botMove(0, "medium")));
    assert.ok(plays > 1000 && plays < 9000, `${plays} moves were played`);
  });
});
