import assert from "node:assert/strict";
import { bot } from "../../../examples/scarabs/bot.ts";
import { BALL_RADIUS, BEETLE_RADIUS } from "../../../examples/scarabs/court.ts";
import { scarabs } from "../../../examples/scarabs/game.ts";
import { HeldInputs } from "../../../rooms/held-inputs.ts";
import { defineGame, tickRules, z } from "../../../rooms/index.ts";
import { heap } from "../../fixtures/real-time/heap.ts";
import { rehearsal } from "../../support/rehearsal.ts";

const SLOW = { roundTripMs: 150, jitterMs: 20 };

function play({ page, untilFrame }, frames: number, each = (_shared) => {}) {
  return Array.from({ length: frames }, () => {
    const { shared } = page.frame(untilFrame());
    each(shared);
    return shared;
  });
}

/** Everyone runs on a line, and the first to pass 400 wins. */
const dash = defineGame({
  name: "dash",
  rules: tickRules({
    seats: 2,
    input: z.object({ runs: z.boolean().default(false) }),
    setup: () => ({ xs: [0, 0], now: 0, date: 0, isOver: false }),
    shared: (world) => world,
    predict: "step",
    step(world, inputs, { seats, now }) {
      assert.ok(!world.isOver, "stepped past the end");
      Object.assign(world, { now, date: Date.now() });
      for (const seat of seats) {
        for (const { runs } of inputs[seat] ?? []) world.xs[seat] += Number(runs);
      }
      world.isOver = world.xs.some((x) => x > 400);
      if (world.isOver) return { winners: [] };
    },
  }),
  smooth: ["shared.xs.*"],
});

describe('frames with predict: "step"', () => {
  const others = () => ({ 1: { runs: true } });

  it("draw the others ahead of the server with their inputs held, in the match's own time", () => {
    const rig = rehearsal(dash, { ...SLOW, others });
    rig.page.steer({});
    play(rig, 60);
    play(rig, 120, ({ xs, now, date }) => {
      assert.ok(xs[1] > rig.match.world.xs[1] && xs[1] < rig.match.world.xs[1] + 6, `${xs}`);
      assert.ok(Math.abs(now * 0.03 - xs[1]) < 2.5);
      assert.equal(date, Math.floor(now));
    });
    rig.page.steer({ runs: true });
    assert.ok(play(rig, 1)[0].xs[0] > 0.4);
  });

  it("stop at the tick that ends the match", () => {
    const rig = rehearsal(dash, { ...SLOW, others });
    rig.page.steer({});
    while (rig.match.world.xs[1] < 400) play(rig, 1);
    assert.equal(rig.page.frame().shared.isOver, true);
  });

  it("draw a number within an instance or a typed array as they draw a plain one", () => {
    class Walker {
      #x = 0;
      get x() {
        return this.#x;
      }
      set x(x) {
        this.#x = x;
      }
    }
    const rules = tickRules({
      seats: 1,
      classes: [
        { of: Walker, save: ({ x }) => x, restore: (x) => Object.assign(new Walker(), { x }) },
      ],
      input: z.object({}),
      setup: () => ({ x: 0, walker: new Walker(), xs: new Float64Array(1) }),
      shared: (world) => world,
      predict: "step",
      step: (world) => void (world.x++, world.walker.x++, world.xs[0]++),
    });
    const smooth = ["shared.x", "shared.walker.x", "shared.xs.*"];
    const rig = rehearsal(defineGame({ name: "walk", rules, smooth }), { ...SLOW, fps: 144 });
    rig.page.steer({});
    for (const { x, walker, xs } of play(rig, 100)) assert.deepEqual([walker.x, xs[0]], [x, x]);
  });

  it("foresee a heap of boxes on Rapier, and come to rest just where the server does", () => {
    const rig = rehearsal(heap, SLOW);
    rig.page.steer({ push: true });
    const ahead = play(rig, 50).at(-1).xs[0];
    assert.ok(ahead > rig.match.world.xs[0] && rig.match.world.xs[0] > 0.1);
    rig.page.steer({});
    assert.deepEqual(play(rig, 400).at(-1).xs, rig.match.world.xs);
  });

  it("draw the ball of the example inside a beetle in under 1% of frames", () => {
    const turnOf = (seat: number): any => ({ seat, level: "hard", command() {} });
    const bots = ({ world }) =>
      Object.fromEntries(
        [1, 2, 3].map((seat) => [seat, bot.move({ shared: world } as any, turnOf(seat)) ?? {}]),
      );
    const rig = rehearsal(scarabs, { ...SLOW, others: bots });
    rig.match.world.pause = 1;
    const frames = play(rig, 1000, ({ ball, beetles: [me] }) => {
      rig.page.steer({ dx: ball.x - me.x, dy: ball.y - me.y });
    });
    const gaps = frames
      .filter(({ phase }) => phase === "play")
      .map(({ ball, beetles }) =>
        Math.min(...beetles.map(({ x, y }) => Math.hypot(ball.x - x, ball.y - y) - BEETLE_RADIUS)),
      );
    const shareWithin = (radii: number) =>
      gaps.filter((gap) => gap < radii * BALL_RADIUS).length / gaps.length;
    assert.ok(shareWithin(1.25) > 0.05, `at a beetle: ${shareWithin(1.25)}`);
    assert.ok(shareWithin(0.75) < 0.01, `inside: ${shareWithin(0.75)}`);
  });
});

describe("the inputs that a socket is told", () => {
  it("are the others', only when they change, and are held across a short gap", () => {
    const [held, socket] = [new HeldInputs(), {}];
    function newsAfter(inputs: Record<number, number[]>, atMs: number) {
      const entries = Object.entries(inputs).map(([seat, all]) => [
        seat,
        all.map((dx) => ({ dx, lag: atMs })),
      ]);
      held.note(Object.fromEntries(entries), atMs);
      return held.newsFor(socket, 0);
    }
    assert.deepEqual(newsAfter({ 0: [1] }, 0), {});
    assert.deepEqual(newsAfter({ 1: [1, 2], 2: [3] }, 50), { 1: { dx: 2 }, 2: { dx: 3 } });
    assert.equal(newsAfter({ 0: [5], 1: [2], 2: [] }, 100), undefined);
    assert.deepEqual(newsAfter({ 1: [2] }, 350), { 2: null });
    assert.deepEqual(held.newsFor({}, 2), { 1: { dx: 2 } });
  });
});
