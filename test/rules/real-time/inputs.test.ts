import assert from "node:assert/strict";
import fc from "fast-check";
import { z } from "zod";
import { tickRules } from "../../../rules/contract.ts";
import { entriesOf, type Step } from "../../../rules/journal.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { Machine } from "../../../rules/machine.ts";
import { clampInput, inputShapeOf } from "../../../rules/real-time/inputs.ts";
import { remember, rewind } from "../../../rules/real-time/rewind.ts";
import { makeReplayFile, parseReplayFile, resultOf } from "../../../rules/replay/file.ts";

/** Notes all that it can tell of its inputs, and then spoils them. */
const meddler = tickRules({
  seats: 2,
  input: z.object({
    jump: z.boolean().optional(),
    run: z.boolean().default(false),
    aim: z.number().optional(),
    gear: z.enum(["low", "high"]).optional(),
  }),
  setup: () => ({ log: [] as string[] }),
  shared: () => ({}),
  step({ log }, inputs) {
    for (const [seat, list] of Object.entries(inputs)) {
      for (const input of list!) {
        log.push(`${seat} ${JSON.stringify(Object.entries(input))} ${Object.is(input.aim, -0)}`);
        input.run = !input.run;
        delete input.jump;
      }
      (list as unknown[]).length = 0;
    }
    delete inputs[0];
  },
});

function throughFile(header, entries, machine: Machine): Machine {
  const text = makeReplayFile({
    id: "a",
    createdAt: 0,
    header,
    entries,
    result: resultOf(machine),
  });
  const again = new Machine(meddler, header);
  again.replay(parseReplayFile(text).entries);
  return again;
}

function started() {
  const { header, entries } = localMatch({ rules: meddler }).journal;
  const machine = new Machine(meddler, header);
  machine.replay(entries);
  return { header, entries, machine };
}

describe("a real-time journal", () => {
  it("gives back what was played, whatever fields inputs lack and whatever rules do to them", () => {
    const input = fc.record(
      {
        jump: fc.constantFrom(true, false, undefined),
        run: fc.boolean(),
        aim: fc.constantFrom(0, -0, 0.1),
        gear: fc.constantFrom("low", "high"),
      },
      { requiredKeys: [] },
    );
    const tick = fc.tuple(fc.array(input, { maxLength: 2 }), fc.array(input, { maxLength: 2 }));
    const property = fc.property(fc.array(fc.tuple(tick, fc.nat(2))), (runs) => {
      const { header, entries, machine } = started();
      const steps: Step[] = runs.flatMap(([lists, repeats]) => {
        const parsed = lists.map((list) =>
          list.map((i) => ({ ...meddler.input.parse(i), lag: 0 })),
        );
        return Array(repeats + 1).fill({ type: "tick", inputs: { 0: parsed[0], 1: parsed[1] } });
      });
      steps.push({ type: "halt", reason: "stopped" });
      const before = structuredClone(steps);
      for (const step of steps) machine.apply(step);
      assert.deepEqual(steps, before);
      const again = throughFile(header, [...entries, ...entriesOf(steps)], machine);
      assert.deepEqual(again.state.world, machine.state.world);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it("reads a null in a file of 1.0.0 as a field that the input lacks", () => {
    const { header, entries, machine } = started();
    machine.apply({ type: "halt", reason: "stopped" });
    const fields = ["run", "jump", "lag"];
    const ticks = { type: "ticks", count: 1, fields, changes: [[0, 1, [true, null, 0]]] };
    const again = throughFile(header, [...entries, ticks], machine);
    assert.deepEqual(again.state.world, { log: ['1 [["run",true],["lag",0]] false'] });
  });
});

describe("rewind", () => {
  it("gives the moment that a player saw, within 400 ms and the match's start", () => {
    const history: { x: number }[] = [];
    const target = { x: 0 };
    for (let tick = 0; tick <= 40; tick++, target.x++) {
      remember(history, tick, target);
      const seen = [0, 5, 12, 99].map((lag) => rewind(history, tick, lag).moment.x);
      assert.deepEqual(
        seen,
        [0, 5, 12, 12].map((lag) => Math.max(0, tick - lag)),
      );
    }
    assert.equal(history.length, 13);
  });
});

describe("a player's input", () => {
  it("keeps few digits of a fraction, its range, and every whole or stepped number", () => {
    const input = z.object({
      axis: z.number().min(-1).max(1),
      turn: z.number().min(0).max(Math.PI),
      free: z.number(),
      large: z.number(),
      stepped: z.number().multipleOf(1 / 64),
    });
    const given = { axis: 1 / 3, turn: 4, free: 1234.56789, large: 2 ** 60, stepped: 1 / 64 };
    clampInput(inputShapeOf({ ...meddler, input } as any), given);
    assert.deepEqual(given, {
      axis: 0.33333,
      turn: 3.14159,
      free: 1234.5679,
      large: 2 ** 60,
      stepped: 1 / 64,
    });
  });
});
