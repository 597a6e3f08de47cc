import assert from "node:assert/strict";
import { z } from "zod";
import { turnRules } from "../../rules/contract.ts";
import { localMatch } from "../../rules/local-match.ts";
import { Machine } from "../../rules/machine.ts";
import { recallMove } from "../../rules/move.ts";
import { jumble, race } from "../support/games.ts";

/** Everyone moves at once, round after round. */
const together = (changes = {}) => ({
  rules: turnRules({
    seats: () => ({ min: 2, max: 4 }),
    move: z.object({}),
    setup: () => ({ rounds: 0, left: [] as number[] }),
    shared: (world) => world,
    play() {},
    leave: (world, seat) => void world.left.push(seat),
    next(world, { seats }) {
      world.rounds++;
      return { wait: seats, ms: 1000 };
    },
    ...changes,
  }),
});

function machineAfter(game, match) {
  const machine = new Machine(game.rules, match.journal.header);
  machine.replay(match.journal.entries);
  return machine;
}

describe("the match state machine", () => {
  it("refuses a move out of turn, of the wrong shape or against the rules, and changes nothing", () => {
    const match = localMatch(race);
    const before = JSON.stringify([match.world, match.journal]);
    assert.equal(match.move(1, { add: 1 }), "It is not your turn.");
    assert.equal(match.move(0, { add: 4 }), "Add 1, 2 or 3.");
    assert.equal(match.move(7, { add: 1 }), "There is no seat 7.");
    assert.match(match.move(0, { add: "1" }), /^Bad move: add: .*expected number/);
    assert.match(match.move(0, null), /^Bad move: .*expected object/);
    assert.equal(JSON.stringify([match.world, match.journal]), before);
  });

  it("journals only the fields that the game declared", () => {
    const match = localMatch(race);
    match.move(0, { add: 1, smuggled: "x" });
    assert.deepEqual(match.journal.entries.at(-1).move, { add: 1 });
  });

  it("lists moves only for an awaited seat, and takes none after the end", () => {
    const match = localMatch(race, { options: { goal: 3 } });
    assert.deepEqual([match.moves(0).length, match.moves(1).length], [3, 0]);
    match.move(0, { add: 3 });
    assert.deepEqual(match.outcome, { winners: [0], reason: "goal" });
    assert.equal(match.move(1, { add: 1 }), "The match is over.");
  });

  it("ends a wait once each seat has moved or gone out", () => {
    const match = localMatch(together(), { seats: 3 });
    match.move(1, {});
    assert.equal(match.move(1, {}), "It is not your turn.");
    match.move(0, {});
    assert.deepEqual([match.awaited, match.world.rounds], [[2], 1]);
    match.resign(2);
    assert.deepEqual([match.awaited, match.world], [[0, 1], { rounds: 2, left: [2] }]);
  });

  it("takes late seats out, and gives the match to the last one in", () => {
    const match = localMatch(together(), { seats: 3 });
    match.move(1, {});
    match.expire();
    assert.deepEqual(match.outcome, { winners: [1], reason: "timeout" });
  });

  it("never reuses a seat's number, and counts only those still in against the maximum", () => {
    const match = localMatch(jumble, { seats: 4 });
    assert.equal(match.join(), "The match is full.");
    match.resign(1);
    assert.equal(match.join(), 4);
    assert.equal(match.move(1, { changes: 1 }), "You are out of this match.");
  });

  it("leaves no trace of a latecomer whom the rules refuse", () => {
    const game = together({
      join(_world, seat, match) {
        match.random.int(10);
        match.emit({ type: "knock" });
        return seat > 1 ? "Come back later." : undefined;
      },
    });
    const machine = machineAfter(game, localMatch(game));
    const before = machine.snapshot();
    assert.equal(
      machine.apply({ type: "join", player: "late", name: "L" })?.message,
      "Come back later.",
    );
    assert.equal(machine.snapshot(), before);
    assert.deepEqual(machine.takeEmitted(), []);
  });

  it("remembers a seat's last 64 move ids, through a snapshot too", () => {
    const live = machineAfter(jumble, localMatch(jumble, { seats: 2 }));
    for (let id = 0; id < 70; id++) live.apply({ type: "move", seat: 0, move: { changes: 1 }, id });
    const machine = new Machine(jumble.rules, live.header, live.snapshot());
    const known = [5, 6, 69, "69"].map((id) => recallMove(machine, 0, id, { changes: 1 }));
    assert.deepEqual(known, [undefined, "same", "same", undefined]);
    assert.equal(recallMove(machine, 1, 69, { changes: 1 }), undefined);
    assert.equal(recallMove(machine, 0, 69, { changes: 5 }), "other");
  });

  for (const fault of ["play", "next", "timeout"]) {
    it(`aborts with the world from before an entry whose ${fault}() throws, in a replay too`, () => {
      const match = localMatch(race, { options: { fault, ms: 1000 } });
      match.move(0, { add: 1 });
      const step = () => (fault === "timeout" ? match.expire() : match.move(1, { add: 3 }));
      assert.throws(step, /planted/);
      for (const { world, outcome } of [match, machineAfter(race, match).state]) {
        assert.equal(world.total, 1);
        assert.deepEqual(outcome, { winners: [], reason: "aborted", halted: true });
      }
    });
  }

  it("undoes a throw that comes long after the last checkpoint", () => {
    const game = together({
      play(world) {
        world.left.push(0);
        if (world.left.length > 2500) throw new Error("planted");
      },
    });
    const match = localMatch(game);
    assert.throws(() => {
      for (let move = 0; ; move++) match.move(move % 2, {});
    }, /planted/);
    assert.equal(match.world.left.length, 2500);
  });

  it("says what is wrong with a wait or an outcome that cannot be", () => {
    for (const [next, message] of [
      [undefined, /must return \{ wait \} or \{ winners \}/],
      [{ wait: [] }, /waits for nobody, for ever/],
      [{ wait: [5] }, /seat 5, which is not in the match/],
      [{ wait: [0], ms: NaN }, /waits NaN ms/],
      [{ winners: [9] }, /the winner 9 is not a seat/],
    ]) {
      assert.throws(() => localMatch(together({ next: () => next })), message);
    }
  });

  it("names a bad or unknown option", () => {
    assert.throws(() => localMatch(race, { options: { goal: 0 } }), /Bad options: goal: Too small/);
    assert.throws(() => localMatch(race, { options: { gaol: 5 } }), /has no option "gaol"/);
  });
});
