import assert from "node:assert/strict";
import fc from "fast-check";
import * as builtIn from "../../../games/index.ts";
import { isRealTime } from "../../../rules/contract.ts";
import { throughJson } from "../../../rules/data.ts";
import { seededRandom } from "../../../rules/fairness.ts";
import { entriesOf, stepsOf } from "../../../rules/journal.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { Machine } from "../../../rules/machine.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { makeReplayFile, parseReplayFile, resultOf } from "../../../rules/replay/file.ts";
import { jumble, race } from "../../support/games.ts";

/** Moves and inputs, with deadlines, latecomers and leavers among them. */
async function playAtRandom(game, seed: number, steps: number) {
  const random = seededRandom(game.name, seed);
  const match = localMatch(game, { seed: String(seed), seats: 2 });
  let seats = [0, 1];
  for (let step = 0; step < steps && !match.outcome; step++) {
    const chance = random.int(100);
    if (chance < 2) {
      seats = [...seats, match.join()].filter((seat) => typeof seat === "number");
    } else if (chance < 3) {
      match.resign(seats.splice(random.int(seats.length), 1)[0]);
    } else if (isRealTime(game.rules)) {
      const seat = random.pick(seats);
      const input = await match.botMove(seat, "easy");
      match.step({ [seat]: chance < 20 ? [input, { ...input, lag: 3 }] : input });
    } else if (match.awaited.length === 0) {
      match.expire();
    } else {
      const seat = random.pick(match.awaited);
      const moves = match.moves(seat);
      const move = moves.length > 0 ? random.pick(moves) : await match.botMove(seat, "easy");
      assert.equal(match.move(seat, move), undefined);
    }
  }
  return match;
}

describe("a replay", () => {
  for (const game of [...Object.values(builtIn), jumble]) {
    it(`of ${game.name} equals the live match, from the start and from any snapshot`, async () => {
      const property = fc.asyncProperty(fc.nat(), fc.nat(), async (seed, cut) => {
        const live = await playAtRandom(game, seed, 150);
        const { header, entries } = throughJson(live.journal);
        const whole = new Machine(game.rules, header);
        whole.replay(entries);
        assert.deepEqual(throughJson(whole.state.world), throughJson(live.world));
        assert.deepEqual(whole.state.outcome, live.outcome);

        const steps = [...stepsOf(entries)];
        const early = new Machine(game.rules, header);
        early.replay(entriesOf(steps.splice(0, cut % (steps.length + 1))));
        const late = new Machine(game.rules, header, early.snapshot());
        late.replay(entriesOf(steps));
        assert.deepEqual(throughJson(late.state), throughJson(whole.state));
      });
      await fc.assert(property, { seed: 1, numRuns: 15 });
    });
  }

  it("gets back every tick's inputs from a packed run", () => {
    const input = fc.record({ x: fc.integer({ min: 0, max: 1 }), lag: fc.constant(0) });
    const inputs = fc.dictionary(
      fc.constantFrom("0", "1"),
      fc.array(input, { minLength: 1, maxLength: 2 }),
    );
    const step = fc.oneof(
      { weight: 9, arbitrary: fc.record({ type: fc.constant("tick"), inputs }) },
      { weight: 1, arbitrary: fc.constant({ type: "leave", seat: 0, reason: "away" }) },
    );
    const property = fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
      assert.deepEqual([...stepsOf(throughJson(entriesOf(steps)))], throughJson(steps));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("the replay file", () => {
  const match = localMatch(race, { options: { goal: 4 } });
  match.move(0, { add: 2 });
  match.move(1, { add: 2 });
  const { header, entries } = match.journal;
  const machine = new Machine(race.rules, header);
  machine.replay(entries);
  const text = makeReplayFile({
    id: "m",
    createdAt: 1,
    header,
    entries,
    result: resultOf(machine),
  });
  const failures = (changed: string, witness?) =>
    checkReplay(race.rules, parseReplayFile(changed), witness)
      .filter(({ passed }) => !passed)
      .map(({ check }) => check);

  it("passes its check, also when saved with CRLF and a byte-order mark", () => {
    assert.deepEqual(failures(text), []);
    assert.deepEqual(failures(`\ufeff${text.replaceAll("\n", "\r\n")}`), []);
  });

  it("fails the check that matches what was changed", () => {
    assert.deepEqual(failures(text.replace('"add":2', '"add":3')), ["world", "digest"]);
    assert.deepEqual(failures(text.replace('"add":2', '"add":9')), ["entries", "digest"]);
    assert.deepEqual(failures(text.replace('"winners":[1]', '"winners":[0]')), ["outcome"]);
    assert.deepEqual(failures(text.replace('"secret":""', '"secret":"x"')), [
      "commitment",
      "digest",
    ]);
    assert.deepEqual(failures(text, { commitment: "another" }), ["commitment"]);
  });

  it("names the line at which it is broken", () => {
    const lines = text.trim().split("\n");
    for (const [broken, message] of [
      ["", "f:1: this is not a Roomwright replay"],
      ["null", "f:1: this is not a Roomwright replay"],
      [text.replace('"roomwright":2', '"roomwright":99'), "f:1: replay format 99 needs a newer"],
      [lines.with(2, "{oops").join("\n"), "f:3: this line is not JSON"],
      [lines.with(1, '{"type":"dance"}').join("\n"), "f:2: Bad line: type"],
      [lines.slice(0, -1).join("\n"), "f:6: Bad line: type: the file is cut short"],
    ]) {
      assert.throws(
        () => parseReplayFile(broken, "f"),
        (error) => error.name === "Refusal" && error.message.startsWith(message),
      );
    }
  });
});
