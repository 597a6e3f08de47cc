import assert from "node:assert/strict";
import { simulate } from "../../loadtest/simulation/run.ts";

describe("the simulation", function () {
  // It waits for nothing, so how long it takes says only how busy the machine is.
  this.timeout(300_000);

  it("finds nothing lost, doubled or wrongly shown through faults of every kind", async () => {
    const { findings, counts } = await simulate({ seed: "every fault", faults: 300 });
    assert.deepEqual(findings, []);
    assert.ok(counts.moves > 1000 && counts.takeovers > 100 && counts.fenced > 20);
    assert.ok(counts.wakes > 50 && counts.racedSleep > 0 && counts.racedWake > 10);
    for (const [what, count] of Object.entries(counts)) assert.ok(count > 0, `no ${what}`);
  });

  it("repeats a run exactly from its seed", async () => {
    const digestOf = async (seed: string) => (await simulate({ seed, faults: 15 })).digest;
    const digest = await digestOf("a");
    assert.equal(await digestOf("a"), digest);
    assert.notEqual(await digestOf("b"), digest);
  });

  for (const [sabotage, faults, when, finding] of [
    ["fence", 100, "a takeover fences nobody out", /is not in its replay/],
    ["repeat", 150, "a repeated move is taken for a new one", /acknowledged and the journal has/],
    ["clock", 100, "an outage counts against players", /ms outside outages/],
    ["aside", 10, "a socket is told less than a program", /a seat over HTTP differ/],
    ["chat", 10, "the store drops chat", /acknowledged line .* is stored 0 times/],
  ] as const) {
    it(`fails when ${when}`, async () => {
      const { findings } = await simulate({ seed: "test", faults, sabotage });
      assert.match(findings.join("\n"), finding);
    });
  }
});
