import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { hashData, seededRandom } from "../../rules/fairness.ts";
import "../../rules/index.ts";
import { EXACT } from "../../rules/maths.ts";

/** The engine's own, which no import has replaced. */
const stock = runInNewContext("Math");
const EDGES = [0, 1, 2, 0.5, 3, 1e-320, 1e-200, 1e200, 1e308, 709.7, 710.4, 745, Infinity, NaN];
const SIGNED = EDGES.flatMap((x) => [x, -x]);
const PERIODIC = ["sin", "cos", "tan"];

function samples(name: string) {
  const random = seededRandom("maths", name);
  const any = () => (random.float() - 0.4) * [1e-9, 1e-3, 1, 2, 30, 1000][random.int(6)];
  const whole = () => random.int(60) - 30;
  return Array.from({ length: 4000 }, (_, index) => [any(), index % 2 ? any() : whole()]);
}

describe("the maths that rules get", () => {
  for (const name of Object.keys(EXACT)) {
    it(`has a ${name} within a few last places of the engine's, edges included`, () => {
      const edges = SIGNED.flatMap((x) => SIGNED.map((y) => [x, y]));
      for (const given of [...samples(name), ...edges]) {
        if (PERIODIC.includes(name) && Math.abs(given[0]) > 1e6 && Number.isFinite(given[0]))
          continue;
        const [got, wanted] = [Math[name](...given), stock[name](...given)];
        const isClose = Math.abs(got - wanted) <= Math.max(Math.abs(wanted) * 1.4e-15, 1e-323);
        const isEdge = wanted === 0 || !Number.isFinite(wanted);
        assert.ok(
          isEdge ? Object.is(got, wanted) : isClose,
          `${name}(${given.join()}): ${got}, not ${wanted}`,
        );
      }
    });
  }

  it("gives round results where there are some", () => {
    for (let power = -22; power <= 22; power++) {
      assert.equal(Math.pow(10, power), Number(`1e${power}`));
      assert.equal(Math.log10(Number(`1e${power}`)), power);
      assert.equal(Math.log2(Math.pow(2, power * 40)), power * 40);
      assert.equal(Math.cbrt(power * power * power), power);
    }
    assert.deepEqual(
      [
        Math.hypot(3, 4),
        Math.pow(16, 0.25),
        Math.exp(0),
        Math.log(Math.E),
        Math.pow("2" as any, 3),
      ],
      [5, 2, 1, 1, 8],
    );
  });

  it("keeps every bit, since journals depend on them", () => {
    const results = Object.keys(EXACT).map((name) =>
      samples(name).map((x) => String(Math[name](...x))),
    );
    assert.equal(hashData(results).slice(0, 16), "fd3133b9a283812f");
  });
});
