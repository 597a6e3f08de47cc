import assert from "node:assert/strict";
import { seededRandom } from "../../../rules/fairness.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { Machine } from "../../../rules/machine.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { makeReplayFile, parseReplayFile, resultOf } from "../../../rules/replay/file.ts";
import { waitSeenBy } from "../../../rules/waits/wait.ts";
import { scripted } from "../../support/scripted.ts";

const DAY = 86_400_000;
const start = (waits, more = {}) => localMatch(scripted, { options: { waits, ...more } });
const withRules = (changes) => ({ ...scripted, rules: { ...scripted.rules, ...changes } });

function replayed({ journal: { header, entries } }) {
  const machine = new Machine(scripted.rules, header);
  machine.replay(entries);
  return machine;
}

describe("waits", () => {
  it("end at endWait, and time nobody out", () => {
    const match = start([{ wait: [0, 1, 2], ms: 3000 }, { wait: [2] }]);
    match.advance(1000);
    match.move(0, "move");
    assert.deepEqual([match.awaited, match.msLeft], [[1, 2], 2000]);
    match.move(1, "end");
    assert.deepEqual(match.awaited, [2]);
    assert.deepEqual(match.world.log, ["0 move at 1000", "1 end at 1000"]);
  });

  for (const wait of [[0], "anyone"]) {
    it(`for ${String(wait)} go on under the same deadline after keepWaiting`, () => {
      const match = start([{ wait, ms: 3000 }, { wait: [1] }], { lenient: true });
      match.advance(2000);
      match.move(0, "keep");
      assert.deepEqual([match.world.step, match.msLeft, match.canMove(0)], [0, 1000, true]);
      match.advance(1000);
      assert.equal(match.world.step, 1);
    });
  }

  it("are untouched by an anytime move, in turn or out of it, unless it ends them", () => {
    const match = start([{ wait: [0], ms: 3000 }]);
    match.advance(500);
    assert.deepEqual([match.moves(1), match.canMove(1)], [["whisper", "agree"], false]);
    assert.equal(match.move(1, "move"), "It is not your turn.");
    assert.equal(match.move(1, "whisper") ?? match.move(0, "whisper"), undefined);
    assert.deepEqual([match.awaited, match.msLeft], [[0], 2500]);
    match.resign(2);
    assert.deepEqual(match.moves(2), []);
    assert.equal(match.move(2, "whisper"), "You are out of this match.");
    match.move(1, "agree");
    assert.equal(match.outcome?.reason, "draw");
  });

  it("leave canMove false for an awaited seat with nothing to do", () => {
    const game = withRules({ moves: (_view, seat) => (seat === 0 ? ["move"] : ["whisper"]) });
    const match = localMatch(game, { options: { waits: [{ wait: "anyone" }] } });
    assert.deepEqual([match.canMove(0), match.canMove(1)], [true, false]);
  });

  it("refuse a move that was chosen for an earlier one, unless it may be made at any time", () => {
    const anyone = { wait: "anyone" };
    const machine = replayed(start([{ wait: [0] }, anyone, anyone, anyone, { wait: [0] }]));
    const move = (move, wait) => machine.apply({ type: "move", seat: 0, move, wait })?.message;
    assert.equal(move("move", 1), undefined);
    assert.match(move("move", 1)!, /too late/);
    assert.equal(move("whisper", 1) ?? move("move", 2) ?? move("end", 2), undefined);
    assert.match(move("move", 2)!, /too late/);
  });

  it("last up to a year", () => {
    const match = start([{ wait: [0], ms: 365 * DAY }, { wait: [1] }]);
    match.advance(365 * DAY - 1);
    assert.deepEqual(match.awaited, [0]);
    match.advance(5);
    assert.deepEqual(match.world.log, [`0 late at ${365 * DAY}`]);
    assert.throws(() => start([{ wait: [0], ms: 400 * DAY }]), /give 0 to/);
  });

  describe("in secret", () => {
    it("show each viewer only whether it may move, and always last their ms", () => {
      const night = (wait) => start([{ wait, ms: 3000, secret: true }, { wait: [2] }]);
      const quiet = waitSeenBy(replayed(night([])).state, "spectator");
      for (const [wait, act] of [
        [[0], (match) => match.move(0, "move")],
        [[0, 1], (match) => match.move(0, "end")],
        [[0], (match) => match.resign(0)],
        ["anyone", (match) => match.move(0, "move")],
      ] as const) {
        const match = night(wait);
        assert.deepEqual(waitSeenBy(replayed(match).state, 0).awaited, [0]);
        match.advance(1000);
        act(match);
        assert.deepEqual(waitSeenBy(replayed(match).state, "spectator"), quiet);
        if (wait !== "anyone") assert.deepEqual(waitSeenBy(replayed(match).state, 2), quiet);
        match.advance(1999);
        assert.equal(match.world.step, 0);
        match.advance(1);
        assert.equal(match.world.step, 1);
      }
    });

    it("need a length, run no bank, and by default put nobody out", () => {
      assert.throws(() => start([{ wait: [0], secret: true }]), /secret wait no ms/);
      const waits = [{ wait: [0, 1], ms: 3000, secret: true }, { wait: [0] }];
      const options = { waits, clock: { bankMs: 1000, incrementMs: 5 } };
      const match = localMatch(withRules({ timeout: undefined }), { options });
      match.move(1, "move");
      match.advance(3000);
      assert.deepEqual([match.awaited, match.banks], [[0], [1000, 1000, 1000]]);
    });
  });

  describe("with a clock", () => {
    const clock = { bankMs: 10_000, incrementMs: 2000 };

    it("run a bank while its seat is awaited, and add the increment once a turn", () => {
      const match = start([{ wait: [0] }, { wait: [], ms: 50_000 }, { wait: [1], ms: 4000 }], {
        clock,
      });
      match.advance(3000);
      match.move(0, "keep");
      match.move(1, "whisper");
      match.advance(1000);
      assert.deepEqual([match.banks, match.msLeft], [[6000, 10_000, 10_000], 6000]);
      match.move(0, "move");
      match.advance(50_000);
      assert.deepEqual([match.banks, match.msLeft], [[8000, 10_000, 10_000], 4000]);
      match.advance(4000);
      assert.deepEqual(
        [match.banks, match.world.log.at(-1)],
        [[8000, 6000, 10_000], "1 late at 58000"],
      );
    });

    it("time out only the seat whose bank is empty, and wait on for the rest", () => {
      const match = start([{ wait: [0] }, { wait: [0, 1, 2] }], { clock });
      match.advance(9000);
      match.move(0, "move");
      match.advance(5000);
      assert.deepEqual([match.awaited, match.msLeft], [[1, 2], 5000]);
      assert.equal(match.world.log.at(-1), "0 late at 12000");
      match.move(1, "end");
      assert.deepEqual(match.banks, [0, 7000, 5000]);
    });

    it("leave the increment to a seat that plays on with an empty bank", () => {
      const match = start([{ wait: [0] }, { wait: [0] }], { clock, lenient: true });
      match.expire();
      assert.equal(match.msLeft, 2000);
      assert.throws(() => start([], { clock: { bankMs: 0 } }), /bankMs of 0/);
    });
  });

  it("come out the same from the journal, a snapshot and the replay file, whatever is played", () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = seededRandom("waits", seed);
      const waits = Array.from({ length: 8 }, () => ({
        wait: random.pick([[0], [1, 2], [0, 1, 2], "anyone"]),
        ms: 500 + random.int(3000),
        secret: random.int(3) === 0,
      }));
      const outcome = { winners: [0, 2], teams: [[0, 2], [1]], ranks: [1, 2, 1] };
      const options = { waits, outcome, lenient: true, clock: { bankMs: 2500, incrementMs: 300 } };
      const match = localMatch(scripted, { options, seatData: { 1: { deck: [seed] } } });
      while (!match.outcome) {
        match.move(random.int(3), random.pick(["move", "move", "end", "keep", "whisper"] as const));
        match.advance(random.int(900));
      }
      const { header, entries } = match.journal;
      let machine = new Machine(scripted.rules, header);
      for (const entry of entries) {
        machine = new Machine(scripted.rules, header, machine.snapshot());
        machine.replay([entry]);
      }
      assert.deepEqual(machine.state.world, match.world);
      assert.deepEqual(match.world.data, [null, { deck: [seed] }, null]);
      assert.deepEqual(machine.state.clock!.banks, match.banks);
      const file = makeReplayFile({
        id: "a",
        createdAt: 0,
        header,
        entries,
        result: resultOf(machine),
      });
      const failed = checkReplay(scripted.rules, parseReplayFile(file)).filter(
        ({ passed }) => !passed,
      );
      assert.deepEqual(failed, []);
    }
  });
});
