import assert from "node:assert/strict";
import { mock } from "node:test";
import { Steps } from "../../../client/view/steps.ts";

describe("a view's steps", () => {
  let now = 0;
  beforeEach(() => {
    now = 0;
    mock.timers.enable({ apis: ["setTimeout"] });
    mock.method(performance, "now", () => now);
  });
  afterEach(() => mock.reset());

  async function pass(ms) {
    for (const until = now + ms; now < until; await new Promise(setImmediate)) {
      now += 100;
      mock.timers.tick(100);
    }
  }

  /** A count that the rules show at each number, and that takes 500 ms to draw. */
  function counting({ listens = true } = {}) {
    const shown: string[] = [];
    const present: any = { view: { shared: 0 }, wait: 0, awaited: [] };
    const steps = new Steps(
      () => ({ ...present }),
      () => void shown.push(`caught up at ${now}`),
    );
    function draw({ label, from, to, jumped }) {
      shown.push(`${jumped ? "jump" : (label ?? "last")} ${from?.shared}-${to.shared} at ${now}`);
      return new Promise((resolve) => setTimeout(resolve, 500));
    }
    function countTo(count, { jumps = false, isPressed = false } = {}) {
      const noted: any[] = [];
      for (let shared = present.view.shared + 1; shared < count; shared++) {
        noted.push({ label: "up", view: { shared } });
      }
      Object.assign(present, { view: { shared: count }, wait: count, isPressed });
      steps.follow(noted, jumps);
    }
    return { steps, shown, countTo, draw, stop: listens ? steps.add(draw) : () => {} };
  }

  it("come in order, each after the last one's promise, and a late one at once", async () => {
    const { steps, shown, countTo } = counting();
    for (const count of [2, 2, 3]) countTo(count);
    assert.equal(steps.behind?.wait, 0);
    await pass(4000);
    assert.equal(steps.behind, undefined);
    countTo(4);
    assert.deepEqual(shown, [
      "up 0-1 at 0",
      "last 1-2 at 500",
      "last 2-3 at 1000",
      "caught up at 1500",
      "last 3-4 at 4000",
    ]);
  });

  it("hold nothing up for a listener that returns no promise", () => {
    const { steps, countTo } = counting({ listens: false });
    const seen: unknown[] = [];
    steps.add(({ to }) => seen.push(to.shared));
    countTo(3);
    assert.deepEqual([seen, steps.behind], [[1, 2, 3], undefined]);
  });

  for (const [what, isPressed, ms] of [
    ["ten seconds", false, 10_000],
    ["two seconds, if the player's time is running", true, 2000],
  ] as const) {
    it(`jump to the present after ${what}`, async () => {
      const { shown, countTo } = counting();
      countTo(40, { isPressed });
      await pass(12_000);
      assert.deepEqual(shown.slice(-2), [`jump ${ms / 500}-40 at ${ms}`, `caught up at ${ms}`]);
    });
  }

  it("wait no longer than that for a promise that never settles", async () => {
    const { steps, shown, countTo } = counting({ listens: false });
    steps.add(() => new Promise(() => {}));
    countTo(1);
    await pass(11_000);
    assert.deepEqual(shown, ["caught up at 10000"]);
  });

  for (const [why, to, jumps] of [
    ["they are told to", 6, true],
    ["too many are waiting", 300, false],
  ] as const) {
    it(`drop what is queued when ${why}`, async () => {
      const { steps, shown, countTo } = counting();
      countTo(5);
      countTo(to, { jumps });
      assert.equal(steps.behind, undefined);
      await pass(3000);
      assert.deepEqual(shown, ["up 0-1 at 0", `jump 1-${to} at 0`]);
    });
  }

  it("hold nothing once nobody listens", async () => {
    const { shown, countTo, stop } = counting();
    countTo(3);
    stop();
    await pass(2000);
    assert.deepEqual(shown, ["up 0-1 at 0", "caught up at 0"]);
  });

  it("of the opening are played to a view that mounts late, unless play has gone on", () => {
    for (const [counts, first] of [
      [[3], "up undefined-1 at 0"],
      [[3, 4], undefined],
    ] as const) {
      const { steps, shown, countTo, draw } = counting({ listens: false });
      for (const count of counts) countTo(count);
      steps.add(draw);
      steps.playMissed();
      assert.equal(shown[0], first);
    }
  });
});
