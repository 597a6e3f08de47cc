import assert from "node:assert/strict";
import { aim, range, RANGE_OPTIONS } from "../../../../loadtest/bench/wolf/range.ts";
import { wolf } from "../../../../games/wolf/game.ts";
import { seededRandom } from "../../../../rules/index.ts";
import { turnBetween } from "../../../../games/wolf/rules/angles.ts";
import { distanceBetween, type Point } from "../../../../games/wolf/rules/geometry.ts";
import { rehearse } from "./rehearsal.ts";

const SLOW = { roundTripMs: 150, jitterMs: 25 };
const FIELD = { mapText: "0 900 900" };

/** Holds other keys every so often, and runs into walls. */
function wander() {
  const random = seededRandom("keys");
  let intent = {};
  return () => {
    if (random.int(12) > 0) return intent;
    const [forward, strafe] = [random.int(3) - 1, random.int(3) - 1];
    return (intent = { forward, strafe, turn: random.int(61) - 30.5, fire: random.int(2) > 0 });
  };
}

/** Wolf, with a look at the world after each step. */
function watched(after: (world: any) => void): typeof wolf {
  const step: typeof wolf.rules.step = (world, inputs, match) => {
    const outcome = wolf.rules.step(world, inputs, match);
    after(world);
    return outcome;
  };
  return { ...wolf, rules: { ...wolf.rules, step } };
}

describe("Wolf's client state", () => {
  describe("at 150 ms with jitter", () => {
    for (const fps of [30, 60, 144]) {
      it(`starts and stops in the frame of the key, at ${fps} frames a second`, () => {
        const run = rehearse({ ...SLOW, options: FIELD, fps });
        for (let press = 0; press < 10; press++) {
          const standing = run.play(0.31).at(-1)!.eyes!;
          const moving = run.frame({ strafe: press % 2 ? 1 : -1 }).eyes!;
          assert.ok(Math.abs(distanceBetween(standing, moving) - 120 / fps) < 0.15);
          assert.ok(distanceBetween(moving, run.frame().eyes!) < 0.15);
        }
      });
    }

    it("is never corrected by a unit, along walls too, and ends where the server has it", () => {
      const run = rehearse({ ...SLOW, options: { map: "shards", enemies: 5 } });
      run.play(60, wander());
      const { eyes } = run.play(1).at(-1)!;
      assert.ok(run.corrections.length > 590 && Math.max(...run.corrections) < 1);
      assert.ok(distanceBetween(eyes!, run.match.world.players[0]) < 0.01);
    });

    it("hits a crossing enemy as at 0 ms, which it would not without the rewind", () => {
      function shoot(link: object) {
        const run = rehearse({ game: range, options: RANGE_OPTIONS, seats: 2, ...link });
        run.play(2);
        const cues = [...run.play(20, aim), ...run.play(2)].flatMap((scene) => scene.cues);
        const count = (kind: string) => cues.filter(({ type }) => type === kind).length;
        return {
          shots: count("fire"),
          shown: count("hit"),
          hits: run.match.world.players[0].kills,
        };
      }
      for (const { shots, shown, hits } of [shoot({}), shoot(SLOW)]) {
        assert.ok(shots > 35);
        assert.deepEqual([shown, hits], [shots, shots]);
      }
      assert.equal(shoot({ ...SLOW, rewinds: false }).hits, 0);
    });

    it("draws 100 enemies smoothly, within 2 units of the server's path", () => {
      const paths: Point[][] = [];
      const game = watched(({ tick, enemies }) => (paths[tick] = structuredClone(enemies)));
      const run = rehearse({ ...SLOW, game, options: { enemies: 100 }, seats: 4 });
      run.play(2);
      const scenes = run.play(10, () => ({ forward: 1, turn: 4 }));
      const errors = scenes.flatMap(({ tick, enemies }) =>
        enemies.map((drawn, index) => {
          const [from, to] = [paths[Math.floor(tick)][index], paths[Math.ceil(tick)][index]];
          const at = (axis: "x" | "y") => from[axis] + (to[axis] - from[axis]) * (tick % 1);
          return distanceBetween(drawn, { x: at("x"), y: at("y") });
        }),
      );
      assert.equal(errors.length, 60_000);
      assert.ok(errors.filter((error) => error > 2).length < 600);
      const strides = scenes.slice(1).map(({ tick }, frame) => tick - scenes[frame].tick);
      assert.ok(strides.filter((stride) => Math.abs(stride - 0.5) > 0.1).length < 6);
    });

    it("has its usual delay within a second of a 200 ms stall", () => {
      const run = rehearse(SLOW);
      const keys = wander();
      run.play(5, keys);
      const usualMs = Math.max(...run.delaysMs.splice(0).slice(10));
      for (let stall = 0; stall < 5; stall++) {
        run.stall(200);
        run.play(1.2, keys);
        assert.ok(Math.max(...run.delaysMs.splice(0)) > usualMs + 50);
        const { tick } = run.play(2, keys).at(-1)!;
        assert.ok(Math.max(...run.delaysMs.splice(0)) < usualMs + 17);
        assert.ok(run.match.world.tick - tick < 9);
      }
    });
  });

  it("plays at one speed at 30, 60 and 144 frames a second", () => {
    const [slow, ...others] = [30, 60, 144].map((fps) => {
      const run = rehearse({ options: FIELD, fps });
      const me = run.match.world.players[0];
      const start = { ...me };
      run.play(1);
      run.play(2, () => ({ forward: 1 }));
      run.play(1, () => ({ turn: 0.5 * run.frameMs }));
      const cues = run.play(10, () => ({ fire: true })).flatMap((scene) => scene.cues);
      assert.ok(Math.abs(distanceBetween(start, me) - 240) < 0.5);
      assert.equal(turnBetween(start.angle, me.angle), 500);
      assert.ok(Math.abs(run.sent.length - 14 * 30) <= 1);
      return cues.filter(({ type }) => type === "fire").length;
    });
    for (const shots of others) assert.ok(slow > 5 && Math.abs(shots - slow) <= 1);
  });

  it("snaps to the present after a minute frozen, with no burst of inputs or sounds", () => {
    // Another player fires all the while.
    const game = watched(({ players, tick }) => (players[1].triggerUntil = tick + 1));
    const run = rehearse({ ...SLOW, game, options: { ...FIELD, enemies: 5 }, seats: 2 });
    const held = { forward: 1, fire: true };
    const before = run.play(1, () => held).at(-1)!;
    const sent = run.sent.length;
    run.freeze(60_000);
    const after = run.frame(held);
    assert.ok(run.match.world.players[1].shot.firedAt > 1700);
    assert.ok(run.match.world.tick - after.tick < 10);
    assert.ok(run.sent.length - sent <= 1 && distanceBetween(before.eyes!, after.eyes!) <= 4.1);
    assert.deepEqual(after.cues, []);
    assert.ok(run.frame(held).cues.length < 3);
  });

  it("stands still on a dead link, and agrees with the server once it is back", () => {
    const run = rehearse({ ...SLOW, options: FIELD });
    run.play(1);
    run.stall(5000);
    const scenes = run.play(4, () => ({ forward: 1 }));
    assert.equal(distanceBetween(scenes[90].eyes!, scenes.at(-1)!.eyes!), 0);
    const { eyes } = run.play(3).at(-1)!;
    assert.ok(distanceBetween(eyes!, run.match.world.players[0]) < 0.01);
  });
});
