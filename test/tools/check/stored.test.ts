import assert from "node:assert/strict";
import { SEMANTICS } from "../../../rules/journal.ts";
import { Machine } from "../../../rules/machine.ts";
import { expectStorable } from "../../../tools/check/stored.ts";
import { race } from "../../support/games.ts";

describe("check's second look at a journal", () => {
  it("names where its replay leads elsewhere than play did", () => {
    const options = race.rules.options!.parse({});
    const header = { game: "race", version: 1, semantics: SEMANTICS, options, secret: "" };
    const steps: any[] = [
      { type: "join", player: "ann", name: "Ann" },
      { type: "join", player: "bob", name: "Bob" },
      { type: "start" },
      { type: "move", seat: 0, move: { add: 1 } },
    ];
    const machine = new Machine(race.rules, header);
    machine.replay(steps);
    expectStorable({ header, machine, steps } as any);
    steps[3].move = { add: 2 };
    assert.throws(() => expectStorable({ header, machine, steps } as any), {
      kind: "journal",
      message: "world.total is 1 in play, but 2 in the replay.",
    });
  });
});
