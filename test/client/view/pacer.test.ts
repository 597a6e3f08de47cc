import assert from "node:assert/strict";
import { mock } from "node:test";
import { createPacer } from "../../../client/view/pacer.ts";

describe("the pacer", () => {
  let now = 0;
  beforeEach(() => {
    now = 0;
    mock.timers.enable({ apis: ["setTimeout"] });
    mock.method(performance, "now", () => now);
  });
  afterEach(() => mock.reset());

  function pass(ms) {
    for (const until = now + ms; now < until; mock.timers.tick(10)) now += 10;
  }

  /** A count that goes up by one every 500 ms. */
  function counting() {
    const shown: string[] = [];
    const pacer = createPacer({
      between: (from: number, to: number) =>
        to < from
          ? undefined
          : Array.from({ length: to - from }, (_, i) => ({
              text: `${from + i + 1}`,
              afterMs: 500,
            })),
      jump: (to) => ({ text: `jump ${to}`, afterMs: 0 }),
      show: ({ text }) => void shown.push(`${text} at ${now}`),
    });
    pacer.follow(0, false);
    return { pacer, shown };
  }

  it("plays changes in order at their own pace, and a late one at once", () => {
    const { pacer, shown } = counting();
    for (const count of [2, 2, 3]) pacer.follow(count, false);
    assert.equal(pacer.caughtUp, false);
    pass(4000);
    assert.equal(pacer.caughtUp, true);
    pacer.follow(4, false);
    assert.deepEqual(shown, ["jump 0 at 0", "1 at 500", "2 at 1000", "3 at 1500", "4 at 4000"]);
  });

  it("plays faster so as never to be more than six seconds behind", () => {
    const { pacer, shown } = counting();
    pacer.follow(24, false);
    pass(6000);
    assert.deepEqual([shown.length, shown[1], shown[24]], [25, "1 at 250", "24 at 6000"]);
  });

  for (const [why, queued, to, atOnce] of [
    ["the state does not follow", 5, 1, false],
    ["it is told to", 5, 6, true],
    ["it is far behind", 101, 102, false],
  ] as const) {
    it(`drops what is queued and jumps when ${why}`, () => {
      const { pacer, shown } = counting();
      pacer.follow(queued, false);
      pacer.follow(to, atOnce);
      pass(7000);
      assert.deepEqual(shown, ["jump 0 at 0", `jump ${to} at 0`]);
    });
  }

  it("shows nothing more once it is destroyed", () => {
    const { pacer, shown } = counting();
    pacer.follow(3, false);
    pacer.destroy();
    pass(2000);
    assert.deepEqual(shown, ["jump 0 at 0"]);
  });
});
