import assert from "node:assert/strict";
import { ReplayFrames } from "../../../client/frames/replay-frames.ts";
import { blobs } from "../../../examples/blobs/game.ts";
import { defineGame, seededRandom, tickRules, z } from "../../../rooms/index.ts";
import { rehearsal, type Conditions } from "../../support/rehearsal.ts";

const SLOW = { roundTripMs: 150, jitterMs: 20 };
const SPEED = 6;
const TICK_MS = 1000 / 30;

function run(runner, { dx, right }) {
  runner.x += SPEED * (dx + Number(right));
}

/** Runners on an endless line, and whatever else a test puts in the world. */
function line(smooth: any[] = ["shared.runners.*.x"], ticksPerSecond = 30) {
  const rules = tickRules({
    ticksPerSecond,
    seats: () => ({ min: 1, max: 4 }),
    input: z.object({
      dx: z.number().min(-1).max(1).default(0),
      right: z.boolean().default(false),
    }),
    setup: () => ({ runners: {} as Record<string, { x: number }> }),
    join: (world, seat) => void (world.runners[seat] = { x: 0 }),
    leave: (world, seat) => void delete world.runners[seat],
    shared: (world) => world,
    step(world, inputs, { seats }) {
      for (const seat of seats)
        for (const input of inputs[seat] ?? []) run(world.runners[seat], input);
    },
    predict: ({ shared }, seat, input) => run(shared.runners[seat], input),
  });
  return defineGame({ name: "line", rules, smooth });
}

function rehearse(game, plan: Conditions) {
  const rig = rehearsal(game, { ...SLOW, ...plan });
  const frame = () => rig.page.frame(rig.untilFrame());
  const play = (seconds: number) =>
    Array.from({ length: Math.round((seconds * 1000) / rig.frameMs) }, frame);
  const xs = (seconds: number, seat = 0) => play(seconds).map((f) => f.shared.runners[seat]?.x);
  return { ...rig, frame, play, xs, steer: rig.page.steer, world: rig.match.world };
}

const strides = (values: number[]) => values.slice(1).map((value, i) => value - values[i]);
const near = (a: number, b: number, within = 1e-6) =>
  assert.ok(Math.abs(a - b) <= within, `${a} is not ${b}`);
const RUNNING = { seats: 2, others: () => ({ 1: { dx: 1 } }) };

describe("frames at 150 ms of round trip with jitter", () => {
  for (const fps of [30, 60, 144]) {
    it(`show an input in the next frame and never pull back, at ${fps} frames a second`, () => {
      const random = seededRandom("presses", fps);
      const { steer, xs, frameMs, world } = rehearse(line(), { fps });
      const path = xs(0.5);
      for (let press = 0; press < 60; press++) {
        steer(random.pick([{ dx: 1 }, { dx: 0.3 }, { right: true }]));
        path.push(...xs(frameMs / 1000));
        assert.ok(path.at(-1) - path.at(-2) > 0.29 * SPEED * (frameMs / TICK_MS));
        path.push(...xs(random.float() / 3));
        steer(random.pick([{}, { dx: 0.02 }]));
        path.push(...xs(random.float() / 3));
      }
      steer({});
      path.push(...xs(1));
      assert.ok(Math.min(...strides(path)) > -1e-5, `${Math.min(...strides(path))}`);
      near(path.at(-1), world.runners[0].x);
    });
  }

  for (const rate of [10, 60, 120]) {
    it(`move everyone evenly, and lose no input to a stall, at ${rate} ticks a second`, () => {
      const { steer, play, stall, world, sent } = rehearse(line(undefined, rate), RUNNING);
      steer({ dx: 1 });
      play(3);
      const frames = play(5);
      for (const seat of [0, 1]) {
        const steps = strides(frames.map(({ shared }) => shared.runners[seat].x));
        for (const step of steps) near(step / ((SPEED * rate) / 60), 1, 0.2);
      }
      stall(140);
      play(1);
      steer(undefined);
      play(1);
      near(world.runners[0].x, SPEED * sent.length);
    });
  }

  it("meet their targets in the example with 20 blobs", async () => {
    const circling = (seat: number, tick: number) => ({
      dx: Math.cos(seat + tick / 40),
      dy: Math.sin(seat + tick / 40),
    });
    const others = ({ world }) =>
      Object.fromEntries(Array.from({ length: 19 }, (_, i) => [i + 1, circling(i, world.ticks)]));
    const crowd = rehearse(blobs, { seats: 20, others });
    Object.assign(crowd.world.blobs[0], { x: 1200, y: 1200 });
    crowd.play(1);
    const seen = crowd.play(10).map(({ own }) => own.blobs);
    const moved = seen.slice(1).flatMap((now, frame) =>
      Object.keys(now)
        .filter((seat) => seat !== "0" && seen[frame][seat])
        .map((seat) => now[seat].x !== seen[frame][seat].x || now[seat].y !== seen[frame][seat].y),
    );
    assert.ok(moved.length > 600 && moved.filter(Boolean).length > 0.95 * moved.length);

    const alone = rehearse(blobs, {});
    Object.assign(alone.world.blobs[0], { x: 0, y: 1200 });
    alone.play(1);
    const path = Array.from({ length: 20 }, (_, leg) => {
      alone.steer({ dx: 1 - (leg % 2) });
      return alone.play(0.51).map(({ own }) => own.blobs[0].x);
    }).flat();
    assert.ok(alone.world.blobs[0].mass > 12 && path.at(-1) > 900);
    assert.ok(Math.min(...strides(path)) > -0.01, `${Math.min(...strides(path))}`);
  });

  for (const spectate of [false, true]) {
    it(`move others evenly for a ${spectate ? "spectator" : "player"}`, () => {
      const { xs } = rehearse(line(), { ...RUNNING, spectate });
      xs(1);
      const steps = strides(xs(20, 1));
      assert.ok(steps.filter((step) => Math.abs(step - SPEED / 2) > 0.5).length < 12);
    });
  }

  it("apply an amended input at once, as the server will take it", () => {
    const { page, xs, world } = rehearse(line(), { roundTripMs: 300 });
    xs(1);
    const inputs = [
      { dx: 1, right: false },
      { dx: 40, right: false },
    ];
    page.steer({}, (idle) => inputs.shift() ?? idle);
    xs(0.1);
    assert.equal(page.view.shared.runners[0].x, 0);
    assert.deepEqual(new Set(xs(1)), new Set([2 * SPEED]));
    assert.equal(world.runners[0].x, 2 * SPEED);
  });

  it("ease a correction out, and show a jump at once", () => {
    const { steer, xs, world } = rehearse(line([{ path: "shared.runners.*.x", jump: 100 }]), {});
    steer({ dx: 1 });
    xs(1);
    world.runners[0].x += 40;
    const eased = strides(xs(1));
    assert.ok(Math.max(...eased) < 11);
    near(
      eased.reduce((sum, step) => sum + step - SPEED / 2, 0),
      40,
    );
    world.runners[0].x += 500;
    assert.deepEqual(
      strides(xs(1))
        .map(Math.round)
        .filter((step) => step !== 3),
      [503],
    );
  });

  it("let nothing slide that appears, respawns or vanishes, with no jump declared", () => {
    const { xs, world, match, play } = rehearse(line(), RUNNING);
    xs(1);
    world.runners[1].x = -5000;
    assert.deepEqual(
      xs(1, 1).filter((x) => x < 0 && x > -4000),
      [],
    );
    match.join();
    world.runners[2].x = 900;
    assert.deepEqual(new Set(xs(1, 2)), new Set([undefined, 900]));
    match.resign(2);
    assert.deepEqual(Object.keys(play(1).at(-1).shared.runners), ["0", "1"]);
  });

  it("follow an array's items by their id, and take a new id for a new thing", () => {
    const { world, play } = rehearse(line(["shared.rocks.*.x"]), {});
    world.rocks = [10, 11, 12].map((x) => ({ id: `r${x}`, x }));
    play(1);
    world.rocks.shift();
    world.rocks[1] = { id: "r13", x: 13 };
    for (const { shared } of play(1))
      for (const { id, x } of shared.rocks) assert.equal(id, `r${x}`);
  });

  it("turn an angle the shorter way round", () => {
    const others = ({ world }) => void (world.angle = ((world.angle ?? 0) + 7) % 360);
    const { play } = rehearse(line([{ path: "shared.angle", wrap: 360 }]), { others });
    play(1);
    const angles = play(5).map(({ shared }) => shared.angle);
    assert.ok(angles.every((angle) => angle >= 0 && angle < 360));
    assert.ok(strides(angles).every((step) => (step + 360) % 360 < 5));
  });

  it("hold through a stall: nobody goes back, and the delay returns", () => {
    const { steer, play, stall, world } = rehearse(line(), RUNNING);
    steer({ dx: 1 });
    const frames = play(1);
    for (const ms of [100, 150, 150]) {
      stall(ms);
      frames.push(...play(2));
    }
    const xsOf = (seat: number) => frames.map(({ shared }) => shared.runners[seat].x);
    assert.ok(Math.min(...strides(xsOf(0))) > 2.9);
    stall(3000);
    frames.push(...play(5));
    assert.ok(Math.min(...strides(xsOf(1))) >= 0);
    assert.ok(world.runners[1].x - xsOf(1).at(-1) < 7 * SPEED);
    steer({});
    near(play(1).at(-1).shared.runners[0].x, world.runners[0].x);
  });
});

describe("paced inputs", () => {
  it("go one a tick at any frame rate, with no burst after a frozen tab", () => {
    for (const fps of [11, 60, 144]) {
      const { steer, play, sent, freeze, frame } = rehearse(line(), { fps });
      steer({ dx: 0.7 });
      play(10);
      near(sent.length, 300, 3);
      assert.deepEqual(new Set(sent.map(({ input }) => input.dx)), new Set([0.7]));
      freeze(30_000);
      const before = sent.length;
      frame();
      assert.equal(sent.length, before + 1);
    }
  });

  it("lose no tap that falls between two frames", () => {
    const { steer, play, world } = rehearse(line(), {});
    steer({});
    play(1);
    steer({ right: true });
    steer({});
    play(1);
    assert.equal(world.runners[0].x, SPEED);
  });

  it("wait while the seat cannot move, and stop when told to", () => {
    const { steer, play, page, sent } = rehearse(line(), {});
    page.canMove = false;
    steer({ dx: 1 });
    play(1);
    assert.equal(sent.length, 0);
    page.canMove = true;
    play(1);
    steer(undefined);
    play(1);
    near(sent.length, 30, 1);
  });

  it("name what is wrong with an input, or with smooth", () => {
    assert.throws(() => rehearse(line(), {}).steer({ right: "yes" }), /input: right/);
    assert.throws(() => line(["runners.*.x"]), /"runners\.\*\.x" is not a path/);
    assert.throws(() => line([{ path: "shared.x", wrap: 0 }]), /above 0/);
  });
});

describe("a replay's frames", () => {
  const viewAt = (tick: number) => ({ shared: { x: 10 * tick }, own: undefined, fixed: undefined });

  it("move in every frame at any speed, rest on the last view, and jump with a seek", () => {
    for (const speed of [0.5, 1, 8]) {
      const frames = new ReplayFrames(["shared.x"], TICK_MS);
      const xAt = (now: number) => (frames.frame(now) as any).shared.x;
      let tick = 0;
      frames.hear(viewAt(0), 0, true, 0);
      const xs = Array.from({ length: 240 }, (_, frame) => {
        const now = (frame * TICK_MS) / 2;
        const due = Math.floor((frame * speed) / 2);
        if (due > tick) frames.hear(viewAt((tick = due)), tick, false, now);
        return xAt(now);
      });
      assert.ok(strides(xs.slice(30)).every((step) => step > 2.5 * speed && step < 7.5 * speed));
      assert.equal(xAt(5000), 10 * tick);
      frames.hear(viewAt(tick + 3), tick + 3, true, 5001);
      assert.equal(xAt(5002), 10 * (tick + 3));
    }
  });
});
