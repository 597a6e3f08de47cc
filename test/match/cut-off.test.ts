import assert from "node:assert/strict";
import { createGuard } from "../../server/guard/guard.ts";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { Scheduler } from "../../rooms/scheduler.ts";
import { virtualServer } from "../support/virtual.ts";

/** Its guard gives up all work in which the game's code has called `hang`, as the real one would. */
function guardedServer() {
  const guarding = { hangs: false, cutOffs: 0 };
  async function guard(work) {
    guarding.hangs = false;
    const value = work.run(() => true);
    if (!guarding.hangs) return value;
    if (++guarding.cutOffs > 5) return new Promise(() => {});
    work.undo?.();
    throw new Error("did not return");
  }
  return { ...virtualServer({ guard }), guarding, hang: () => (guarding.hangs = true) };
}

const BASE = { seats: 2, shared: () => ({}), next: () => ({ wait: [0] }) };

describe("a match whose code is cut off", () => {
  it("plays on, with the move counted once, if the process was only paused", async () => {
    const guard = createGuard(new Scheduler(performance));
    let pauses = 0;
    const { startedMatch, entriesOf, matchOf, time } = virtualServer({
      guard: async (work) => (pauses > 0 ? guard(work) : work.run(() => true)),
    });
    const rules = turnRules({
      ...BASE,
      move: z.object({}),
      setup: () => ({ moves: 0 }),
      play(world) {
        world.moves++;
        // Like a paused process, it uses no processor time until the guard's has run out.
        if (pauses-- > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      },
    });
    const { id, rooms } = await startedMatch(defineGame({ name: "paused", rules }), 2);
    await time.pass(1000);
    pauses = 2;
    assert.equal((await rooms[0].ask("move", { move: {} }))!.refusal, undefined);
    assert.deepEqual([pauses, matchOf(id).machine.state.world], [-1, { moves: 1 }]);
    const types = entriesOf(id).map(({ type }) => type);
    assert.deepEqual(types, ["join", "join", "start", "move"]);
  });

  it("is aborted at once if its move's shape hangs on the repeat of an id", async () => {
    const { startedMatch, settled, entriesOf, guarding, hang } = guardedServer();
    const move = z.object({ bad: z.boolean().refine((bad) => !bad || hang()) });
    const rules = turnRules({ ...BASE, move, setup: () => ({}), play() {} });
    const { id, rooms } = await startedMatch(defineGame({ name: "shape", rules }), 2);
    await rooms[0].request("move", { id: 1, move: { bad: false } });
    const reply = await settled(rooms[0].ask("move", { id: 1, move: { bad: true } }));
    assert.deepEqual([reply!.refusal!.code, guarding.cutOffs], ["matchOver", 1]);
    assert.equal(entriesOf(id).at(-1).reason, "aborted");
  });

  it("is aborted even if its world cannot be restored", async () => {
    const { startedMatch, settled, entriesOf, matchOf, hang } = guardedServer();
    class Bag {}
    const rules = turnRules({
      ...BASE,
      classes: [{ of: Bag, save: () => ({}), restore: () => assert.fail("planted") }],
      move: z.object({}),
      setup: () => ({ bag: new Bag() }),
      play: () => void hang(),
    });
    const { id, rooms } = await startedMatch(defineGame({ name: "bag", rules }), 2);
    matchOf(id).machine.snapshot();
    const reply = await settled(rooms[0].ask("move", { move: {} }));
    assert.equal(reply!.refusal!.code, "matchOver");
    const types = entriesOf(id).map(({ type }) => type);
    assert.deepEqual(types, ["join", "join", "start", "halt"]);
  });
});
