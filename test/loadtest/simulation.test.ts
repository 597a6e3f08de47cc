import assert from "node:assert/strict";
import { simulate } from "../../loadtest/simulation/run.ts";

describe("the simulation", () => {
  it("finds nothing lost, doubled or wrongly shown through faults of every kind", async () => {
    const report = await simulate({ seed: "test", faults: 400 });
    assert.deepEqual(report.findings, []);
    assert.ok(report.moves > 1000 && report.takeovers > 100 && report.fenced > 20);
    assert.ok(report.wakes > 50 && report.racedSleep > 0 && report.racedWake > 10);
  });

  it("repeats a run exactly from its seed", async () => {
    const digestOf = async (seed: string) => (await simulate({ seed, faults: 40 })).digest;
    assert.equal(await digestOf("a"), await digestOf("a"));
    assert.notEqual(await digestOf("a"), await digestOf("b"));
  });

  it("fails when a takeover fences nobody out", async () => {
    const { findings } = await simulate({ seed: "test", faults: 200, sabotage: "fence" });
    assert.match(findings.join("\n"), /is not in its replay/);
  });

  it("fails when a repeated move is taken for a new one", async () => {
    const { findings } = await simulate({ seed: "test", faults: 100, sabotage: "repeat" });
    assert.match(findings.join("\n"), /moves acknowledged and the journal has/);
  });
});
