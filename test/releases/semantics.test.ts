import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hashData } from "../../rules/fairness.ts";
import { Machine } from "../../rules/machine.ts";
import { banksAt } from "../../rules/waits/clock.ts";
import * as games from "../fixtures/played-by-1.1.0/games.ts";

// Release 1.1.0 played these at random. `trace` hashes the world, the wait and the banks at each entry.
const file = new URL("../fixtures/played-by-1.1.0/journals.jsonl", import.meta.url);
const journals = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

describe("journals that release 1.1.0 wrote", () => {
  for (const [name, rules] of Object.entries<any>(games)) {
    for (const snapshots of [false, true]) {
      it(`of ${name} play as they did${snapshots ? ", through snapshots" : ""}`, () => {
        const own = journals.filter(({ header }) => header.game === name);
        assert.ok(own.length >= 7);
        for (const { header, entries, trace, outcome } of own) {
          let machine = new Machine(rules, header);
          let traced = "";
          for (const entry of entries) {
            machine.replay([entry]);
            const { state } = machine;
            const { seats, dueAt, number } = state.wait ?? {};
            // Release 1.1.0 transformed moves a second time as it rolled an aborted match back.
            if (machine.fault) break;
            traced = hashData([
              traced,
              state.world,
              seats,
              dueAt,
              number,
              banksAt(state, state.at),
            ]);
            if (snapshots) machine = new Machine(rules, header, machine.snapshot());
          }
          assert.equal(traced, trace);
          assert.deepEqual(machine.state.outcome, outcome);
        }
      });
    }
  }
});
