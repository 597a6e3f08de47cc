import assert from "node:assert/strict";
import { findCapacity } from "../../loadtest/capacity.ts";
import type { Stretch } from "../../loadtest/swarm.ts";
import { emptySample, Tally, type Sample } from "../../loadtest/tally.ts";
import { failureOf } from "../../loadtest/verdict.ts";

function stretchOf(sample: Partial<Sample>, rest: Partial<Stretch> = {}): Stretch {
  const tally = new Tally();
  tally.add({ ...emptySample(), moves: 1, ...sample });
  return { tally, seconds: 1, players: 2, busy: 0.1, ...rest };
}

/** Searches a server whose latency leaps beyond `limit` matches. */
async function search(
  limit: number,
  { matches = 10, maxMatches = 10_000, refusesJoins = false, hiccupAt = 0 } = {},
) {
  const swarm = {
    matches: 0,
    interrupted: false,
    async run(seconds: number, target?: number) {
      swarm.matches = target ?? swarm.matches;
      const hiccup = seconds === 2 && swarm.matches === hiccupAt;
      if (hiccup) hiccupAt = 0;
      const over = swarm.matches > limit || hiccup;
      const errors = new Map(over && refusesJoins && target ? [["join failed: full", 3]] : []);
      const ms = over && !refusesJoins ? 500 : 5;
      return stretchOf({ latency: [ms], ping: [ms], errors }, { players: 2 * swarm.matches });
    },
  };
  const terms = { seconds: 2, targetP99Ms: 100, maxErrors: 0, rampSeconds: () => 0, onStep() {} };
  return findCapacity(swarm, { matches, maxMatches, ...terms });
}

describe("the search for capacity", () => {
  it("ends within 15% below the limit, from above or below, and reports the load that held", async () => {
    for (const limit of [1, 2, 7, 10, 11, 333, 9999]) {
      const { capacity, stretch } = await search(limit);
      assert.ok(capacity.matches <= limit && capacity.matches * 1.15 >= limit, `${limit}`);
      assert.equal(capacity.players, 2 * capacity.matches);
      assert.equal(stretch.players, capacity.players);
      assert.equal(capacity.gaveWay?.part, "process");
      assert.ok(new Set(capacity.steps.map((step) => step.matches)).size <= 15);
    }
  });

  it("believes no failure that does not repeat", async () => {
    const { capacity } = await search(Infinity, { maxMatches: 40, hiccupAt: 20 });
    assert.deepEqual(
      capacity.steps.map(({ matches }) => matches),
      [10, 20, 20, 40],
    );
    assert.deepEqual([capacity.matches, capacity.gaveWay], [40, undefined]);
  });

  it("holds nothing if one match fails", async () => {
    const { capacity } = await search(0);
    assert.deepEqual([capacity.players, capacity.steps.at(-1)!.matches], [0, 1]);
  });

  it("stops at the most that it may try", async () => {
    const { capacity } = await search(Infinity, { maxMatches: 50 });
    assert.deepEqual(
      capacity.steps.map(({ matches }) => matches),
      [10, 20, 40, 50],
    );
    assert.equal(capacity.gaveWay, undefined);
  });

  it("fails a load whose players could not all get in", async () => {
    const { capacity } = await search(15, { refusesJoins: true });
    assert.equal(capacity.steps[1].failure?.part, "errors");
    assert.equal(capacity.gaveWay?.part, "errors");
  });
});

describe("what gave way", () => {
  const partOf = (sample: Partial<Sample>, rest?: Partial<Stretch>) =>
    failureOf(stretchOf(sample, rest), 100, 0)?.part;

  it("is nothing while the target holds, however busy the generator is", () => {
    assert.equal(partOf({ latency: [99] }, { busy: 1 }), undefined);
  });

  it("is the generator if it is always at work, or if its lateness explains the latency", () => {
    assert.equal(partOf({ latency: [200] }, { busy: 0.95 }), "generator");
    assert.equal(partOf({ latency: [200], lag: [150] }), "generator");
  });

  it("is the process if pings are slow too, and the rounds if they are not", () => {
    assert.equal(partOf({ latency: [200], ping: [180], lag: [20] }), "process");
    assert.equal(partOf({ latency: [200], ping: [2] }), "rounds");
    assert.equal(partOf({ moves: 0 }), "process");
  });

  it("is the commonest error", () => {
    const errors = new Map([
      ["rare", 1],
      ["common", 9],
    ]);
    assert.match(failureOf(stretchOf({ errors }), 100, 9)!.detail, /\(9\).*common/);
  });
});

describe("a tally", () => {
  it("keeps percentiles to three digits", () => {
    const latency = Array.from({ length: 1000 }, (_, index) => (index + 1) / 8);
    const { p50, p99, max } = stretchOf({ latency }).tally.percentiles("latency");
    for (const [got, exact] of [
      [p50, 62.5],
      [p99, 123.75],
      [max, 125],
    ]) {
      assert.ok(Math.abs(got / exact - 1) < 0.002, `${got} for ${exact}`);
    }
  });

  it("counts every error, but keeps a bounded number of causes", () => {
    const errors = new Map(Array.from({ length: 500 }, (_, index) => [`cause ${index}`, 2]));
    const { tally } = stretchOf({ errors });
    assert.deepEqual([tally.errorCount, tally.errors.size], [1000, 51]);
  });
});
